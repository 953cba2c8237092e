"""Training the acoustic networks on simulated people."""
