"""Corrections without a chat model. Code proposes each edit, so it knows the edit's reason."""
