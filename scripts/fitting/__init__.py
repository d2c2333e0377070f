"""The stages of scripts/fit.py."""
