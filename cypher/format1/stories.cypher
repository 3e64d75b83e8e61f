UNWIND $keys AS key
MATCH (story:_Storygraph {_key: key})
WITH story WHERE story.ingest IS NOT NULL
RETURN [story.id, story.title, story.text, toString(story.published), story.day_only,
        story.source, story.url, story.meta, story.ingest] AS row
