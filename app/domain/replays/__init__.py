"""Requests to send a period of events to one subscription again."""
