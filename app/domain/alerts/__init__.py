"""Alerts, and the emails that tell of them."""
