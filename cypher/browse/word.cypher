// The stories in which a word weighs most, and their events
MATCH (word:Word:_Storygraph) WHERE toLower(word.text) = toLower($word)
MATCH path = (word)<-[uses:CONTAINS]-(:Story)-[:REPORTS]->(:Event)
RETURN path ORDER BY uses.weight DESC LIMIT 15
