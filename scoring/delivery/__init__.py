"""How something was said: pace, pauses, fillers and melody."""
