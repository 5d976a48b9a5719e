"""The one training loop, free of Ray."""
