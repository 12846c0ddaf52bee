"""The chores that beat asks for. Each is bounded, and harmless when two run at once."""
