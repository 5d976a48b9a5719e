"""Ray Tune and Ray Train as hosts of the training loop."""
