"""Training the networks. Only this package needs PyTorch, which the `train` extra installs."""

ADAPTATION_STEPS = 1200
RECOGNISER_STEPS = 5000
