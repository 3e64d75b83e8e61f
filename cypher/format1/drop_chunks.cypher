// Whatever is not a page's version, a commit or the lease. Returns how many went.
MATCH (chunk:_StorygraphData)
WHERE NOT (chunk.key CONTAINS '@' OR chunk.key STARTS WITH 'commit:' OR chunk.key STARTS WITH 'writer:')
WITH chunk LIMIT $most
DELETE chunk
RETURN count(*)
