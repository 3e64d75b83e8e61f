// Finds the pages that one write added.
CREATE INDEX storygraph_page_commit IF NOT EXISTS FOR (page:_StorygraphData) ON (page.commit)
