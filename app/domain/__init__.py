"""Models, queries and rules. Nothing here commits."""
