"""Which lane is leased, read, sent from or released next.

Plain code over plain values. Times are seconds on any steady clock, and are always passed in.
"""
