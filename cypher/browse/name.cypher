// The latest stories about a person, an organisation or a place
MATCH path = (story:Story)-[mention:MENTIONS]->(:Name:_Storygraph {text: $name})
RETURN path ORDER BY mention.about DESC, story.published DESC LIMIT 40
