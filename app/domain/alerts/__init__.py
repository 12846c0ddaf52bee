"""Alerts, and the emails that announce them."""
