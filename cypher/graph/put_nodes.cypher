// Each property comes as a list. += keeps any other that someone added to the node.
UNWIND range(0, size($keys) - 1) AS i
MERGE (node:_Storygraph {_key: $keys[i]})
SET node:{{label}}, node += { {{properties}} }
REMOVE node:_Removed
