"""Users, API keys, their rights, and the audit."""
