"""Deciding which lane is leased, read, sent from or released next.

This package has no I/O and no clock. Times are seconds on any monotonic clock, and are always passed in.
"""
