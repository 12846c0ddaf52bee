"""What each release stored and answered, for testing an upgrade from it. `record` makes a numbered folder."""
