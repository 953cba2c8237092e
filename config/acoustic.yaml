# A posture coach on a desk. `sitpaa settings` lists every setting.
/**/acoustic_posture:
  ros__parameters:
    microphone: default  # a name from `python -m sounddevice`, or a part of one
    speaker: default
    volume: 0.1
    enrollment: ""       # the file that `sitpaa enroll` wrote
