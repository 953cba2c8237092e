"""Simulated bodies, sensors, rooms, the robot and device emulators."""
