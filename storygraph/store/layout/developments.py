"""Kinds of story, and developments. A development goes by the number of the report that broke it."""

from storygraph.store.tables import Column

KIND = Column("story.kind", "u1")
DEVELOPMENT = Column("story.development", "<i4", -1)
BROKE = Column("event.broke", "<i4", -1)
