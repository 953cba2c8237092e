"""A scenario in Gazebo, whose physics, lidar and contacts are not ours."""
