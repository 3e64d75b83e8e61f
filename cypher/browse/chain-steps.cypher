// A chain's steps in order, as a table
MATCH (:Chain:_Storygraph {id: $chain})-[step:STEP]->(story:Story)
OPTIONAL MATCH (story)-[next:NEXT {chain: $chain}]->(:Story)
RETURN step.position + 1 AS step, toString(date(story.published)) AS day, story.headline AS headline,
       next.words AS words_to_next, round(next.distance, 2) AS distance
ORDER BY step
