"""The one predictor, behind validation, the command line, Python and HTTP."""
