# A flat, with all three sensors: a chair in the way, a door, a dead end, a desk, and a fall.
seed: 3
scan: true
radar: true
desk: true  # wherever the person sits, a desk with a speaker and a microphone is in front of them
walls:
  - [-1, -2, 4.3, -2]  # the living room
  - [-1, -2, -1, 2]
  - [-1, 2, 4.3, 2]
  - [4.3, 2, 4.3, 0.45]  # on each side of its door
  - [4.3, -0.45, 4.3, -5]
  - [4.3, 2, 4.3, 3.6]  # the hall, with a shelf at its end
  - [4.3, 3.6, 5.65, 3.6]
  - [5.65, 3.6, 5.65, -1.4]
  - [5.65, -1.4, 10.5, -1.4]  # the study
  - [10.5, -1.4, 10.5, -5]
  - [10.5, -5, 4.3, -5]
furniture:
  - {kind: chair, at: [1.1, 0.05], yaw: 0.4}
  - {kind: box, at: [1.5, 1.6], size: [1.9, 0.7]}
person:
  start: [2, 0, 0]
  speed: 0.45
  does:
    - stand: 3
    - walk: [[5, 0], [5, 3]]
    - linger: 5
    - turn: 3.14
    - walk: [[5, -2.9], [6.8, -2.9]]
    - stand: 4
    - sit: 14  # upright at first, and slouching for the second half
    - stand: 2
    - walk: [8.8, -3]
    - fall: 3
