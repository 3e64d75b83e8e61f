// Each end is looked up once, and then named by its place. CREATE will do, because unlink has gone before.
CALL () { UNWIND $sources AS key OPTIONAL MATCH (node:_Storygraph {_key: key}) RETURN collect([node]) AS sources }
CALL () { UNWIND $targets AS key OPTIONAL MATCH (node:_Storygraph {_key: key}) RETURN collect([node]) AS targets }
UNWIND range(0, size($from) - 1) AS i
WITH i, sources[$from[i]][0] AS source, targets[$to[i]][0] AS target WHERE source IS NOT NULL AND target IS NOT NULL
CREATE (source){{near}}[:{{type}} {_storygraph: true{{properties}}}]{{far}}(target)
