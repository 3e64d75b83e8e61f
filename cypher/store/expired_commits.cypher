// Commits old enough that nobody is still reading the state before them, oldest first.
MATCH (commit:_StorygraphData) WHERE commit.key STARTS WITH 'commit:'
WITH commit WHERE commit.settled IS NULL AND commit.time <= timestamp() - $grace
RETURN commit.key ORDER BY commit.key
