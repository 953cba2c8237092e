"""The benchmark of time and memory, through Python, the command line and the ROS graph."""
