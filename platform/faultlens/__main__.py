"""`python -m faultlens`, for a job that ships the package without installing it."""

from faultlens.cli.main import main

main()
