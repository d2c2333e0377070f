"""Grading an interview answer by its key points."""
