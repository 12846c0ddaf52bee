"""The kinds of destination that a delivery can be sent to."""
