"""The concept lattice."""

from storygraph.store.index import Index
from storygraph.store.tables import Column, Lists

KEY_TERMS = Lists("story.key_terms", "<i4", rows=256)
STORY_CONCEPTS = Lists("story.concepts", "<i4", rows=256)  # only its most specific ones

CONCEPT_KEY = Column("concept.key", "<u8")  # the sum of its terms' keys, which its id is made from
TERMS = Lists("concept.terms", "<i4", rows=512)
SUPPORT = Column("concept.support", "<i4")  # 0 once it is gone
PARENTS = Lists("concept.parents", "<i4", rows=512)
CONCEPTS_BY_KEY = Index("concepts.by_key")
