"""An archive's story: storylines, timelines and digests."""
