"""Values behind a schema registry's frame, as JSON."""
