"""Partners: outside companies, each with a grant that caps what its subscriptions receive."""
