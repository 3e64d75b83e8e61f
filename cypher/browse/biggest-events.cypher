// Biggest events, as a table
MATCH (event:Event:_Storygraph)-[:FIRST_STORY]->(first:Story)
RETURN event.id AS event, event.size AS stories, toString(date(event.start)) AS start, toString(date(event.end)) AS end,
       event.label AS words, first.headline AS first_story
ORDER BY stories DESC, start LIMIT 25
