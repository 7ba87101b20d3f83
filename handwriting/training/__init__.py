"""Training the segmenter's two networks. Only this package needs PyTorch, which the `train` extra installs."""
