"""Names: the people, organisations and places that stories mention, and the ones that they are about."""
