"""Running sums, for reports, charts and metrics."""
