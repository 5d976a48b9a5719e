"""Find what failed, and why, in industrial safety reports."""
