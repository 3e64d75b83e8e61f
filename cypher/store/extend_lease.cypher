// Returns nothing if another writer has taken over. A term below zero gives the lease up.
UNWIND $seats AS key
MATCH (seat:_StorygraphData {key: key})
SET seat.asked = timestamp()
WITH seat WHERE seat.owner = $owner
SET seat.until = timestamp() + $term
RETURN true
