"""The session engine, the contract of a mode, the modes, and marking outside a session."""
