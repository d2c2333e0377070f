"""What every query is given."""

import sqlite3

Connection = sqlite3.Connection
