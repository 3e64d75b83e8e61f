// What led to an event and what came of it, two steps each way
MATCH (event:Event:_Storygraph {id: $event})
RETURN event, [path = ()-[:LEADS_TO*1..2]->(event) | path] AS before, [path = (event)-[:LEADS_TO*1..2]->() | path] AS after
