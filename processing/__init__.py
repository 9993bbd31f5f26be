"""From text to tensors and back. Training and inference share this one path."""
