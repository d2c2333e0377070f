"""Written English: normalising, numbers, word forms, idioms, diffs and sentences."""
