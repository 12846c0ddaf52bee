"""What goes over the network to a receiver. Nothing here knows Flask or the database."""
