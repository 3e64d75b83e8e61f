"""Putting stories into the tables and taking them out: numbers, words, postings and copies."""
