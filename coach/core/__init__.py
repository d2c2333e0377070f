"""The vocabulary that every room shares: steps, turns, notes, errors, limits and settings."""
