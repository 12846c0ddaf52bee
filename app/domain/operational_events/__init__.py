"""The events that Hooklane publishes about itself, for the operator's backend."""
