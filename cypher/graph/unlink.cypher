// Our relationships carry _storygraph. Any other of the same type was made by someone else, and stays.
UNWIND $keys AS key
MATCH (:_Storygraph {_key: key}){{near}}[link:{{type}}]{{far}}() WHERE link._storygraph
DELETE link
