// Only on our own label: a constraint on Story or Event would also bind other people's nodes.
CREATE CONSTRAINT storygraph_node_key IF NOT EXISTS FOR (node:_Storygraph) REQUIRE node._key IS UNIQUE
