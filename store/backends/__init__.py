"""The two databases that everything is kept in: SQLite files, and a search server."""
