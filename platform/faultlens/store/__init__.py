"""The registry of models and the records of runs, on a disk or an object store."""
