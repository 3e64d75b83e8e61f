// Creating this one node is what makes a write visible.
CREATE (:_StorygraphData {key: $key, state: $state, undo: $undo, published: false})
