UNWIND $rows AS row
MATCH (story:_Storygraph {_key: row.source})
SET story[$digest] = row.digest
WITH story, row UNWIND range(0, size(row.targets) - 1) AS i
MATCH (topic:_Storygraph {_key: row.targets[i]})
CREATE (story)-[:ABOUT {share: row.share[i], _storygraph: true}]->(topic)
