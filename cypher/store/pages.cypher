// Each page as it was at a commit. A version's key is the page's name, "@" and its commit's number in twelve digits.
UNWIND $names AS name
CALL (name) {
  MATCH (page:_StorygraphData) WHERE name + '@' < page.key <= name + '@' + $version
  RETURN page.bytes AS bytes ORDER BY page.key DESC LIMIT 1
}
RETURN name, bytes
