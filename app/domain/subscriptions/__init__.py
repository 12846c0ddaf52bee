"""Subscriptions, their versions, their secrets, and which events they match."""
