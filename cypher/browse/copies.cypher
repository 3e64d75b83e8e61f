// The most copied stories
MATCH path = (original:Story:_Storygraph)<-[:COPY_OF]-(:Story)
WITH original, collect(path) AS copies
RETURN copies[..10] AS paths ORDER BY size(copies) DESC LIMIT 8
