"""Bytes <-> samples for each device, and the ports that carry them."""
