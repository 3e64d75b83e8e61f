// Most novel stories among those that others followed up, as a table
MATCH (event:Event:_Storygraph)-[:FIRST_STORY]->(story:Story) WHERE event.size > 1
RETURN story.id AS story, round(story.novelty, 2) AS novelty, story.headline AS headline, story.terms[..5] AS words,
       event.id AS event, event.size AS stories
ORDER BY novelty DESC, stories DESC LIMIT 25
