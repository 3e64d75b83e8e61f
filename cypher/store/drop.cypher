MATCH (record:_StorygraphData) WHERE record.key IN $keys DETACH DELETE record
