"""Rules: edits generalised from corrections, such as stripping a unit or reordering a date."""
