"""From a reading's evidence to marks for its sounds, its words and the whole."""
