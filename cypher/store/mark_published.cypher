MATCH (commit:_StorygraphData {key: $key}) SET commit.published = true
