// A page of our nodes, each with digests of what was last written to it, in the order of $names.
MATCH (node:_Storygraph) WHERE node._key >= $start
WITH node ORDER BY node._key LIMIT $page
RETURN collect([node._key, toInteger(node:Story)] + [name IN $names | coalesce(node[name], 0)])
