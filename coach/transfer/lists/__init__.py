"""Importing lists of idioms and questions."""
