"""A store as nodes and relationships. Neo4j, NetworkX and exports all show this one projection."""
