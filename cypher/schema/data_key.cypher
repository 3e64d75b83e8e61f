// Chunks, commits and the writer's lease. Two writers can never both make the same commit.
CREATE CONSTRAINT storygraph_data_key IF NOT EXISTS FOR (record:_StorygraphData) REQUIRE record.key IS UNIQUE
