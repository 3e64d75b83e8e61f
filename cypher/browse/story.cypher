// A story, with its event, topics, heaviest words and copies
MATCH (story:Story:_Storygraph {id: $story})
RETURN story,
       COLLECT { MATCH path = (story)-[:REPORTS|ABOUT|COPY_OF]-() RETURN path LIMIT 25 } AS context,
       COLLECT { MATCH path = (story)-[uses:CONTAINS]->() RETURN path ORDER BY uses.weight DESC LIMIT 10 } AS words
