UNWIND $keys AS key
MATCH (node:_Storygraph {_key: key})
SET node += $digests
