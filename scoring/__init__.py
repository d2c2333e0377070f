"""From evidence to marks. Pure: no files, clock or speech model."""
