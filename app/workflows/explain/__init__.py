"""Explaining why an event did or did not arrive, and what to do next."""
