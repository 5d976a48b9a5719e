"""Search spaces, trial records and the choice of a winner."""
