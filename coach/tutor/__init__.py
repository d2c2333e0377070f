"""The language model's jobs. It writes prose; code checks every reply."""
