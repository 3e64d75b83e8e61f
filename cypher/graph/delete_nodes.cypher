// A node that someone else's relationship still holds is emptied instead, and is filled again if it comes back.
UNWIND $keys AS key
MATCH (node:_Storygraph {_key: key})
WITH node, EXISTS { (node)--() } AS held
CALL (node, held) {
  WITH * WHERE held
  SET node = {_key: node._key, id: coalesce(node.id, node.text)}, node:_Removed
  REMOVE node:Story:Word:Event:Storyline:Name:Topic:Concept:Chain
}
WITH node WHERE NOT held
DELETE node
