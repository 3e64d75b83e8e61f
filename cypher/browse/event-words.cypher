// The words that hold an event's stories together
MATCH (event:Event:_Storygraph {id: $event})<-[:REPORTS]-(story:Story)
WITH event, story ORDER BY story.published LIMIT 5
MATCH path = (event)<-[:REPORTS]-(story)-[uses:CONTAINS]->(word:Word)
WITH word, collect(path) AS paths, sum(uses.weight) AS weight
RETURN paths ORDER BY size(paths) > 1 DESC, weight DESC LIMIT 6
