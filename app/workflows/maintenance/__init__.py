"""The jobs that beat asks for, and the watchdog. Each is bounded, and harmless when two run at once."""
