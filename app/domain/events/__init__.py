"""Events: as they come in, as they are stored, and as they are kept when they cannot be used."""
