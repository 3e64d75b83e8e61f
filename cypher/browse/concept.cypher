// A concept's neighbourhood: its words, broader and narrower concepts, and stories
MATCH (concept:Concept:_Storygraph {id: $concept})
RETURN concept,
       COLLECT { MATCH path = (concept)-[:HAS_TERM|SPECIALISES]->() RETURN path LIMIT 25 } AS broader,
       COLLECT { MATCH path = (concept)<-[:SPECIALISES]-(other) RETURN path ORDER BY other.support DESC LIMIT 10 } AS narrower,
       COLLECT { MATCH path = (concept)<-[:IN_CONCEPT]-(:Story) RETURN path LIMIT 10 } AS stories
