# Settings for sitpaa_ros, format 1. `sitpaa settings` lists the others.
/**/uwb_ranging:
  ros__parameters:
    left_id: "0C25"
    right_id: "820C"
    offset_left_a: 0.1
    offset_left_b: 0.2
    offset_right_a: 0.3
    offset_right_b: 0.05
/**/radar_bridge:
  ros__parameters:
    height: 0.7
    tilt: -0.1
    mount_x: 0.1
    on_robot: true
    volume: [0.0, 6.0, -4.0, 4.0, -0.5, 2.4]
/**/acoustic_posture:
  ros__parameters:
    sound_source: "topic"
/**/follower:
  ros__parameters:
    keep_fall_alarm: false
