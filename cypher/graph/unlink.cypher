// Our relationships carry _storygraph. Any other of the same type was made by someone else, and stays.
UNWIND $rows AS row
MATCH (:_Storygraph {_key: row.key})-[link]->() WHERE type(link) IN row.types AND link._storygraph
DELETE link
