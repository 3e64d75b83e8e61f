MERGE (chain:_Storygraph {_key: $key})
SET chain:Chain, chain += $properties
REMOVE chain:_Removed
WITH chain UNWIND $rows AS row
MATCH (source:_Storygraph {_key: row.source}), (target:_Storygraph {_key: row.target})
WHERE NOT source:_Removed AND NOT target:_Removed
CREATE (source)-[link:$(row.type)]->(target)
SET link = row.properties, link._storygraph = true
