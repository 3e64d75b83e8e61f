"""What `connect` and `score` read from a store: their stops, the stories around them, and the reasons for a chain."""
