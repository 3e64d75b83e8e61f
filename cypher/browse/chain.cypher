// A chain, with the words that link its stories
MATCH (chain:Chain:_Storygraph {id: $chain})-[step:STEP]->(earlier:Story)-[next:NEXT {chain: $chain}]->(later:Story)
OPTIONAL MATCH link = (earlier)-[:CONTAINS]->(word:Word)<-[:CONTAINS]-(later)
WHERE toLower(word.text) IN [linking IN next.words[..2] | toLower(linking)]
RETURN earlier, next, later, link ORDER BY step.position
