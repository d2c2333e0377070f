"""Downloads, the doctor and the desktop shortcut."""
