"""The matching task: link two tables, or find the duplicates in one."""
