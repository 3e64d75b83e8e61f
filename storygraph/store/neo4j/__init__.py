"""Neo4j as a store, and the graph that it publishes for the Browser."""
