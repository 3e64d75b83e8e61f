// An event's stories
MATCH path = (:Event:_Storygraph {id: $event})<-[:REPORTS]-(story:Story)
RETURN path ORDER BY story.published LIMIT 100
