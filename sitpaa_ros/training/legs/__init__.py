"""Training the leg state network."""
