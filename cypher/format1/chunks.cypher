MATCH (chunk:_StorygraphData) WHERE chunk.key IN $keys
RETURN chunk.key AS key, chunk.bytes AS bytes
