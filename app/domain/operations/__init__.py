"""What the processes keep about themselves and their maintenance."""
