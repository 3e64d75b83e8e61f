// Some of our relationships of nodes that are to go, since one word may have more than a transaction can hold.
UNWIND $keys AS key
MATCH (:_Storygraph {_key: key})-[link {_storygraph: true}]-()
WITH DISTINCT link LIMIT $most
DELETE link
RETURN count(*)
