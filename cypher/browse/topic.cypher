// A topic's most typical stories, and their events
MATCH path = (:Topic:_Storygraph {id: $topic})<-[about:ABOUT]-(:Story)-[:REPORTS]->(:Event)
RETURN path ORDER BY about.share DESC LIMIT 15
