# Briskly through a 0.85 m door, and left 0.5 m behind it along a narrow hall.
scan: true
walls:
  - [-1, -2, 4.2, -2]  # round the flat
  - [4.2, -2, 4.2, 5]
  - [4.2, 5, -1, 5]
  - [-1, 5, -1, -2]
  - [3, -2, 3, -0.425]  # on each side of the door
  - [3, 0.425, 3, 5]
  - [-1, 2.5, 3, 2.5]  # between the living room and the next
person:
  start: [1.3, 0, 0]
  speed: 0.8
  does:
    - stand: 3
    - walk: [[3.5, 0], [3.5, 4]]
    - stand: 12
