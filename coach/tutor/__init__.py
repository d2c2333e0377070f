"""The optional model in Ollama. It writes prose; code checks every reply."""
