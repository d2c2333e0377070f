"""The built-in text models, which need no tutor."""
