"""How the system is doing: heartbeats, counters, metrics and reports."""
