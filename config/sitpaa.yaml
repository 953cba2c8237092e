# Settings for the nodes and for the sitpaa command. Copy this file, fill in the ports and ids (or
# let `sitpaa doctor` do that), and pass it as params_file:=FILE or --config FILE.
# `sitpaa settings` lists every setting. The values below are the defaults.

/**/uwb_ranging:
  ros__parameters:
    module: pans         # pans, mauwb or linktrack
    port_a: ""           # the robot's left module, as /dev/serial/by-id/...
    port_b: ""           # the robot's right module
    left_id: ""          # the left leg's module, in hex and in quotes, such as "0C25"
    right_id: ""
    baseline: 0.6        # m between the two antennas
    offset_left_a: 0.0   # m by which each link reads too long: `sitpaa calibrate uwb`
    offset_left_b: 0.0
    offset_right_a: 0.0
    offset_right_b: 0.0

/**/leg_state:
  ros__parameters:
    method: learned      # or paper, which only suits a sensor that stands still
    uwb_x: 0.0           # m from the base's origin to the antennas' midpoint: ahead,
    uwb_y: 0.0           # to the left,
    uwb_z: 0.5           # and above the floor

/**/follower:
  ros__parameters:
    desired_distance: 1.2          # m from the base's origin to the knees
    min_distance: 0.65             # m; it can always brake before this
    max_shadow: 1.6                # m that a body can add to a range; widens the gap without a scan
    robot_radius: 0.25             # m
    max_speed: 0.5                 # m/s
    braking: 2.0                   # m/s^2 that your base surely reaches: measure it
    reaction_time: 0.3             # s from a range to the base braking
    enable_stamped_cmd_vel: false  # true for a diff_drive_controller, and for Nav2 from Kilted on
    require_scan: false            # true if the robot has a scanner, so that it waits for it
    enable_button: -1              # on the joystick; -1 is none. Choose one that is hard to brush.
    disable_button: 6
