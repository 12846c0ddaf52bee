"""A partner's grant: the limits on what it may receive, and the one function that applies them to an event.

grant          the limits
hidden_fields  paths into an event's data, and their removal
sharing        `share_of`, which says what of an event a partner may get
models         the stored grant, as a subscription reads it

A worker's lease holds the hidden paths, and each send removes them. A change of the paths gives each of the partner's
subscriptions a new version, so the worker notices it as it does any other change.
"""
