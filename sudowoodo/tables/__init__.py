"""Reading, profiling and writing tables, whose cells are always text."""
