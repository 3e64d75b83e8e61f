// What the latest commit does not need stays for a while, for readers that began before it. Returns what may go.
MATCH (record:_StorygraphData) WHERE NOT record.key STARTS WITH 'writer:' AND NOT record.key IN $needed
FOREACH (_ IN CASE WHEN record.retired IS NULL THEN [1] ELSE [] END | SET record.retired = timestamp())
WITH record WHERE record.key STARTS WITH 'redo:' OR record.retired <= timestamp() - $grace
RETURN record.key AS key
