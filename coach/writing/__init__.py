"""Checking a learner's sentence: its grammar, and its use of an idiom."""
