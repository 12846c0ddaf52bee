"""Drivers that run another dispatcher's program, given its path.

A driver has a `name` and a `source`. With "http" it takes part in the live workloads, and has `database_with` and
`serve`, as Hooklane does in contenders.py. With "kafka" it drains backlogs, and has `subscribed`, `record_for` and
`start`.
"""
