"""Kinds of story, the developments of an event, and finding the development that words mean."""
