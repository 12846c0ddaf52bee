"""The web server. Gunicorn runs the processes, gevent gives each connection a greenlet, and llhttp parses requests."""

from app.edges.server.processes import Server

__all__ = ["Server"]
