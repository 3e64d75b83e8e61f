// Drops the versions that some of a commit's pages replaced, and returns how many of its pages it has dealt with.
MATCH (page:_StorygraphData {commit: $commit})
WITH page LIMIT $most
REMOVE page.commit
WITH page
CALL (page) {
  MATCH (older:_StorygraphData) WHERE left(page.key, size(page.key) - 12) < older.key < page.key
  DELETE older
}
FOREACH (_ IN CASE WHEN page.bytes IS NULL THEN [1] ELSE [] END | DELETE page)
RETURN count(*)
