"""What cells and columns mean, for all tasks: missing values, numbers, dates, contacts, names and identifiers."""
