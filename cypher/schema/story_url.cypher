// A hash of the URL, because an index key cannot be long.
CREATE INDEX storygraph_story_url IF NOT EXISTS FOR (story:_Storygraph) ON (story._url)
