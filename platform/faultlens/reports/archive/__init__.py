"""The analysis of a large archive, kept as a folder of Parquet parts that can be resumed."""
