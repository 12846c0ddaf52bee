"""An installation's event types, sources, partners and subscriptions as one file: `hooklane apply` and `export`."""
