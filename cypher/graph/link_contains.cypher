UNWIND $rows AS row
MATCH (story:_Storygraph {_key: row.source})
SET story[$digest] = row.digest
WITH story, row UNWIND range(0, size(row.targets) - 1) AS i
MATCH (word:_Storygraph {_key: row.targets[i]})
CREATE (story)-[:CONTAINS {count: row.count[i], weight: row.weight[i], _storygraph: true}]->(word)
