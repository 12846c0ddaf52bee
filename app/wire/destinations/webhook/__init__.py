"""A webhook: building, authenticating and sending its request, judging the reply, and masking both for the log."""
