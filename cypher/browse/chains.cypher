// Saved chains, and where they cross
MATCH path = (:Chain:_Storygraph)-[:STEP]->(:Story)
RETURN path LIMIT 100
