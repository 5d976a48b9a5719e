"""Labelled data and reports, read as people have them."""
