"""Kafka sources: how the records of some topics become events.

models    the tables
inputs    what may be said of a source
routing   the sources in order, and which of them reads a topic
counts    what became of each topic's records
queries   for the API and the console
type_map  checking one against the registered types
"""
