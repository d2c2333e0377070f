"""The terminal face: it draws step kinds, and knows no mode's order."""
