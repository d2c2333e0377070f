"""Fitting the corrector: its tagger, the ranker of edits, and the judge of sentences."""
