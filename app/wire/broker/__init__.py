"""A look at Kafka for someone who waits for the answer. It joins no group, commits nothing, and gives up in time."""
