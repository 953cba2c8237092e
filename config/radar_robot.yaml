# A radar on a robot: 0.7 m high, looking slightly up. It needs `odom`.
# Places are in metres from the floor under the robot's base: x forwards, y to the left, z up.
/**/radar_bridge:
  ros__parameters:
    command_port: /dev/ttyUSB0  # the names in /dev/serial/by-id survive replugging
    data_port: /dev/ttyUSB1
    firmware: people_tracking
    frame_period: 0.055
    on_robot: true
    height: 0.7
    tilt: -0.1
    mount_x: 0.1
    volume: [0.0, 6.0, -4.0, 4.0, -0.5, 2.4]
    # The robot's own body, and whatever rattles on it.
    excluded_zones: [-0.4, 0.4, -0.35, 0.35, -0.5, 0.6]
