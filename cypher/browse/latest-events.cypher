// Latest events, each with the story that broke it
MATCH path = (event:Event:_Storygraph)-[:FIRST_STORY]->(:Story)
RETURN path ORDER BY event.start IS NULL, event.start DESC, event.size DESC LIMIT 8
