"""Repair cells: every cell's candidates, its current value among them, compete."""
