"""How English words sound."""
