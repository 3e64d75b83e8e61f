"""The only place where algorithms meet a store."""
