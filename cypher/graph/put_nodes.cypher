// Each row is a node: its changed properties, and all its outgoing relationships of each type that changed.
// Targets go by element id, and CREATE replaces MERGE, because digests have already told what is missing.
UNWIND $rows AS row
WITH row, row.properties AS new
MERGE (node:_Storygraph {_key: row.key})
SET node:$($label), node += CASE
  WHEN new.start IS NULL THEN new
  ELSE new {.*, start: datetime(new.start), end: datetime(new.end)}
END
REMOVE node:_Removed
WITH node, row
CALL (node, row) {
  UNWIND $plain_types AS type
  UNWIND row[type] AS id
  MATCH (target:_Storygraph) WHERE elementId(target) = id
  CREATE (node)-[:$(type) {_storygraph: true}]->(target)
}
CALL (node, row) {
  UNWIND range(0, coalesce(size(row.CONTAINS), 0) - 1) AS i
  MATCH (word:_Storygraph) WHERE elementId(word) = row.CONTAINS[i]
  CREATE (node)-[:CONTAINS {count: row.count[i], weight: row.weight[i], _storygraph: true}]->(word)
}
CALL (node, row) {
  UNWIND range(0, coalesce(size(row.ABOUT), 0) - 1) AS i
  MATCH (topic:_Storygraph) WHERE elementId(topic) = row.ABOUT[i]
  CREATE (node)-[:ABOUT {share: row.share[i], _storygraph: true}]->(topic)
}
RETURN collect([row.key, elementId(node)])
