"""Sending one request to an address that a user gave us."""
