"""Lanes. A lane is one subscription's queue of deliveries, with its lease and its receiver's health."""
