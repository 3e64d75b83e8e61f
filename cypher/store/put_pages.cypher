// No reader looks at these versions until their commit exists. One without bytes says that the page is deleted.
UNWIND $pages AS row
MERGE (page:_StorygraphData {key: row[0] + '@' + $version})
SET page.bytes = row[1], page.commit = $commit
