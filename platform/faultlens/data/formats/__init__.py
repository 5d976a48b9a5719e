"""One module for each file format, and the parts that they share."""
