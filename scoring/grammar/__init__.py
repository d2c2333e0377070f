"""Finding, correcting and explaining errors in a sentence."""
