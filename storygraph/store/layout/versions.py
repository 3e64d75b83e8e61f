"""Which rows each story was made from, and the wordings that it has had."""

from storygraph.store.index import Index
from storygraph.store.tables import Records

# For a story of several rows: {"rows": the digest of each, "versions": each wording, in the order of arrival}
HISTORY = Records("story.history", rows=8)
# The stories that rows with an address or id belong to; see workspace/loading/claims.py. Entries outlast a removal.
CLAIMS = Index("stories.by_claim")
