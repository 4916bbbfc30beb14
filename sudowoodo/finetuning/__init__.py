"""The fine-tuned Transformer that judges pairs of rows, cells or columns, and its place in the instant model."""
