UNWIND $rows AS row
CREATE (node:_Storygraph:$($label))
SET node = row
