"""A simulated IWR6843: points from bodies, the firmware on top of them, and both ports."""
