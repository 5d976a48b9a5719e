"""Presets, and the encoders, layers and heads that they are composed of."""
