// A storyline's largest events, and how they lead to each other
MATCH part = (event:Event)-[:PART_OF]->(:Storyline:_Storygraph {id: $storyline})
WITH part, event ORDER BY event.size DESC LIMIT 25
WITH collect(part) AS parts, collect(event) AS events
UNWIND parts AS part
WITH part, head(nodes(part)) AS event, events
RETURN part, [path = (event)-[:LEADS_TO]->(later) WHERE later IN events | path] AS leads
