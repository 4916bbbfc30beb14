"""Weak supervision: rules that users state, weighed by a label model."""
