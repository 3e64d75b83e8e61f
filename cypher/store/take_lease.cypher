// The first SET locks the node, so that the test after it cannot race another writer's.
MERGE (lease:_StorygraphData {key: 'writer'})
SET lease.asked = timestamp()
WITH lease WHERE lease.owner IS NULL OR lease.owner = $owner OR lease.until < timestamp()
SET lease.owner = $owner, lease.until = timestamp() + $term
RETURN true
