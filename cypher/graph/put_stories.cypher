// += keeps any property that someone added to the node.
UNWIND $rows AS row
MERGE (story:_Storygraph {_key: row._key})
SET story:Story, story += row {.*, published: datetime(row.published)}
REMOVE story:_Removed
