"""What the tests, the fault run and the benchmark share."""
