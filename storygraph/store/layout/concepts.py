"""The concept lattice. Its objects are developments, each by the report that broke it, and its attributes key terms."""

from storygraph.store.index import Index
from storygraph.store.tables import Column, Lists

KEY_TERMS = Lists("story.key_terms", "<i4", rows=256)  # of every analysed story, in the order of their keys
IN_LATTICE = Column("story.in_lattice", "?")
STORY_CONCEPTS = Lists("story.concepts", "<i4", rows=256)  # of those in the lattice: only the most specific ones
HOLDERS = Index("stories.by_key_term")  # the stories in the lattice

CONCEPT_KEY = Column("concept.key", "<u8")  # the sum of its terms' keys, which its id is made from
TERMS = Lists("concept.terms", "<i4", rows=512)
SUPPORT = Column("concept.support", "<i4")  # 0 while it is gone
PARENTS = Lists("concept.parents", "<i4", rows=512)
CONCEPTS_BY_KEY = Index("concepts.by_key")
