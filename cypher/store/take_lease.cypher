// The first SET locks each seat, so that the test after it cannot race another writer's.
UNWIND $seats AS key
MERGE (seat:_StorygraphData {key: key})
SET seat.asked = timestamp()
WITH collect(seat) AS seats
WHERE all(seat IN seats WHERE seat.owner IS NULL OR seat.owner = $owner OR seat.until < timestamp())
FOREACH (seat IN seats | SET seat.owner = $owner, seat.until = timestamp() + $term)
RETURN true
