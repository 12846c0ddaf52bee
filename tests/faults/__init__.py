"""Break every part under load, and count what was lost. Run it with `make faults`."""
