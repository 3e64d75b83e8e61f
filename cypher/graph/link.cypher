// Each row holds all of one node's relationships of a type. Their digest is saved with them.
UNWIND $rows AS row
MATCH (source:_Storygraph {_key: row.source})
SET source[$digest] = row.digest
WITH source, row UNWIND row.targets AS key
MATCH (target:_Storygraph {_key: key})
CREATE (source)-[:$($type) {_storygraph: true}]->(target)
