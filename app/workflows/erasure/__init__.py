"""Erasing the content of events, on request or when it is past its retention."""
