"""The ways in. Each parses, calls one workflow, and answers."""
