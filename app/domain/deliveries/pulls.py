"""How the log tells a pull from any other attempt: until it is acknowledged, it has one of these error codes."""

AWAITS_ACKNOWLEDGEMENT = "awaits_acknowledgement"
"""The puller still holds the delivery, so the attempt has neither succeeded nor failed."""
NOT_ACKNOWLEDGED = "not_acknowledged"
"""The visibility timeout has ended. A late acknowledgement still turns the attempt into a success."""
