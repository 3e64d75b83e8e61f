UNWIND $urls AS url
MATCH (story:_Storygraph {_url: url})
RETURN story.id
