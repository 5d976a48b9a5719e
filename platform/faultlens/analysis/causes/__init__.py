"""What a causal sentence says: its cue, its cause and its effect, found by rule."""
