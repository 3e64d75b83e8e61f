// Returns nothing if another writer has taken over. A term below zero gives the lease up.
MATCH (lease:_StorygraphData {key: 'writer'})
SET lease.asked = timestamp()
WITH lease WHERE lease.owner = $owner
SET lease.until = timestamp() + $term
RETURN true
