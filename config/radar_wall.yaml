# A radar on a wall, mounted as in the paper: 2.5 m high, 45 degrees down, 10 frames a second.
# Places are in metres from the floor under the radar: x into the room, y to the left, z up.
/**/radar_bridge:
  ros__parameters:
    command_port: /dev/ttyUSB0  # the names in /dev/serial/by-id survive replugging
    data_port: /dev/ttyUSB1
    firmware: people_tracking
    frame_period: 0.1
    height: 2.5
    tilt: 0.785
    # End the volume at the walls: ghosts appear behind them.
    volume: [0.0, 6.0, -3.0, 3.0, -0.5, 2.4]
    # Leave out fans, curtains and large metal objects, six numbers each:
    # excluded_zones: [3.0, 3.6, 1.4, 2.0, -0.5, 2.4]
    hold_time: 120.0
