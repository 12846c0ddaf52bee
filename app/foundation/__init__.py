"""What every layer stands on: settings, the servers, ids and text."""
