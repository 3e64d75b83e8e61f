// As put_nodes, but quicker, for nodes that cannot exist yet.
UNWIND range(0, size($keys) - 1) AS i
CREATE (:_Storygraph:{{label}} {_key: $keys[i], {{properties}} })
