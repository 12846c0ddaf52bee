"""The Kafka bridge: poll a batch, hand it to intake, and only then commit the offsets."""
