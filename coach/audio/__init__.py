"""From a take to its marks and tips, and the model voice."""
