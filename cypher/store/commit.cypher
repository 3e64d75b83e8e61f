// Making this one node is what makes a write visible. MERGE lets it be run again when its outcome is unknown.
MERGE (commit:_StorygraphData {key: $key})
ON CREATE SET commit.state = $state, commit.published = $published, commit.time = timestamp()
