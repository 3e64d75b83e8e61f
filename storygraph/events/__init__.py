"""Topics, weighting schemes, event detection and its evaluation."""
