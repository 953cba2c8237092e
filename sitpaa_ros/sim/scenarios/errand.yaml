# Round a corner, shuffle at a shelf, squat, walk on and sit down.
errors: typical  # none, typical, pessimistic or shadowed
scan: true
walls:  # x1, y1, x2, y2 in metres. The robot starts at the origin and faces along x.
  - [-1, 0.9, 3.1, 0.9]
  - [3.1, 0.9, 3.1, 2.4]
  - [-1, -0.9, 4.9, -0.9]
  - [4.9, -0.9, 4.9, 4.6]
person:
  start: [1.3, 0, 0]  # x, y, yaw
  speed: 0.5
  does:
    - stand: 3  # seconds
    - walk: [[4, 0], [4, 3.4]]
    - linger: 6
    - squat: 1
    - stand: 1
    - walk: [1.5, 3.6]
    - stand: 2
    - sit: 3
    - stand: 1
