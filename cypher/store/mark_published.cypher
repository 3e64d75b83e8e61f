// Nodes and relationships now show this commit.
MATCH (commit:_StorygraphData {key: $key}) SET commit.published = true
