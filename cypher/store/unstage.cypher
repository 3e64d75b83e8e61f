// What a write left that never committed. Returns how many versions went.
MATCH (page:_StorygraphData {commit: $commit})
WITH page LIMIT $most
DELETE page
RETURN count(*)
