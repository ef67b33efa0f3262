"""What makes the weights. It needs PyTorch, and is not shipped."""
