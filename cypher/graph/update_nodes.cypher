UNWIND $rows AS row
MATCH (node:_Storygraph {_key: row._key})
SET node:$($label), node += row
REMOVE node:_Removed
