"""The entry points: the API, the pages, the bridge and the commands. Each parses, calls one workflow, and answers."""
