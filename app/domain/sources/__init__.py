"""Kafka sources: how the records of some topics become events.

models    the tables
inputs    the fields of a source, and their validation
routing   the sources in order, and which of them reads a topic
counts    what became of each topic's records
queries   reading sources for the API and the console
type_map  checking a source's type_map
"""
