"""Text to model inputs, and model outputs to spans. No torch."""
