UNWIND $chunks AS row
MERGE (chunk:_StorygraphData {key: row.key})
ON CREATE SET chunk.bytes = row.bytes
ON MATCH SET chunk.retired = null
