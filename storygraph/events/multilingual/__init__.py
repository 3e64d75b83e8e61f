"""`--multilingual`: joining the events that words found in different languages, by what their stories mean."""
