// A page of the keys of our nodes.
MATCH (node:_Storygraph) WHERE node._key >= $start
WITH node ORDER BY node._key LIMIT $most
RETURN collect(node._key)
