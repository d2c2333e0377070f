"""What a saved file shows in its own program, for lists and texts alike."""
