"""SQLite: one module for each kind of record. Functions take an open connection."""
