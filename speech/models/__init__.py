"""The models on disk: fetching, converting and checking them, and running the text models."""
