"""Authenticating staff and services: users, their sessions, and API keys."""
