// Nothing is left of the states before this commit.
MATCH (commit:_StorygraphData {key: $key}) SET commit.settled = true
WITH commit
MATCH (older:_StorygraphData) WHERE 'commit:' < older.key < $key
DELETE older
