"""Requests to erase the content of some events."""
