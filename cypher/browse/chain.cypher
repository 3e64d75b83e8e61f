// A chain, with the words that link its stories
MATCH (chain:Chain:_Storygraph {id: $chain})-[step:STEP]->(earlier:Story)-[next:NEXT {chain: $chain}]->(later:Story)
OPTIONAL MATCH link = (earlier)-[:CONTAINS]->(word:Word)<-[:CONTAINS]-(later) WHERE word.text IN next.words[..2]
RETURN earlier, next, later, link ORDER BY step.position
