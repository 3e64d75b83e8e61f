"""The store elsewhere: exports, the graph, and copies."""
