"""Sending a period of events to one subscription again."""
