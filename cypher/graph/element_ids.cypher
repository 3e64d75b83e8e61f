UNWIND $keys AS key
MATCH (node:_Storygraph {_key: key})
RETURN collect([key, elementId(node)])
