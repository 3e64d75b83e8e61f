"""Where a graph is kept: one protocol, on SQLite or Neo4j."""
