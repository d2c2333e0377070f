"""The other side of a talk: a script, or the tutor."""
