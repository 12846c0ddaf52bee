"""Letting staff and services in: users, their sessions, and API keys."""
