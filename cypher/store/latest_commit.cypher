MATCH (commit:_StorygraphData) WHERE commit.key STARTS WITH 'commit:'
WITH commit ORDER BY commit.key DESC LIMIT 1
RETURN commit.state AS state, commit.published AS published
