UNWIND $urls AS url
MATCH (story:_Storygraph {_url: url})
RETURN collect(story.id)
