"""Files in and out: texts, teachers' lists, exports and backups."""
