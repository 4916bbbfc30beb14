"""From items to vectors: serialization, augmentation, losses, encoders and pre-training."""
