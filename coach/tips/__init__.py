"""What to tell a learner about a reading."""
