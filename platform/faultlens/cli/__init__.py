"""The command line: each command parses, calls a verb of the API, and prints."""
