MATCH (chain:_Storygraph {_key: $key})-[step:STEP {_storygraph: true}]->(story)
OPTIONAL MATCH (story)-[next:NEXT {chain: chain.id, _storygraph: true}]->()
DELETE step, next
