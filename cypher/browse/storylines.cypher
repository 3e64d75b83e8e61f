// The main storylines, each with its three largest events
MATCH (storyline:Storyline:_Storygraph)
WITH storyline ORDER BY storyline.importance DESC LIMIT 8
CALL (storyline) {
  MATCH path = (event:Event)-[:PART_OF]->(storyline)
  RETURN path ORDER BY event.size DESC LIMIT 3
}
RETURN path
