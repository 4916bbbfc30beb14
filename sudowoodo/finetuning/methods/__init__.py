"""Ways to stretch a few labels. Each is a part that the one training loop can take."""
