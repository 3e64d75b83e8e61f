MATCH (commit:_StorygraphData) WHERE commit.key > $key AND commit.key < 'commit;'
RETURN commit.key AS key, commit.undo AS undo ORDER BY key
