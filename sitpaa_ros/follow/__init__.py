"""Whether the robot may move, and how it moves."""
