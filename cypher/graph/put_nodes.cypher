// += keeps any property that someone added to the node. Times travel as text, which is far quicker to send.
UNWIND $rows AS row
MERGE (node:_Storygraph {_key: row._key})
SET node:$($label), node += row
REMOVE node:_Removed
WITH node, row
UNWIND [name IN $times WHERE row[name] IS NOT NULL] AS name
SET node[name] = datetime(row[name])
