"""Text to terms: tokens, near-copies, boilerplate and search."""
