"""What Hooklane does. A workflow owns its transaction."""
