"""The column task: find which columns of many tables hold the same kind of thing, and name those types."""
