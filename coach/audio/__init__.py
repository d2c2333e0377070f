"""From a take to its marks, and the model voice."""
