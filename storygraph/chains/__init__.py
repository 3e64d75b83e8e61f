"""The concept lattice, and finding and scoring chains of stories."""
