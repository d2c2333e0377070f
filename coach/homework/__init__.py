"""A teacher's homework for a class: set, collected, marked and sent back."""
