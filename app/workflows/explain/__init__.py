"""Why it did or did not arrive, in plain words, with what to do next."""
