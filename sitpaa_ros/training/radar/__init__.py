"""Training the radar's models: the streaming network, and the paper's."""
