# All three sensors: a corner, a shelf, a bystander who crosses, a desk, and a fall.
scan: true
radar: true
desk: true  # wherever the person sits, a desk with a speaker and a microphone is in front of them
walls:
  - [-1, 0.9, 3.1, 0.9]
  - [3.1, 0.9, 3.1, 2.0]
  - [-1, -0.9, 4.9, -0.9]
  - [4.9, -0.9, 4.9, 2.0]
person:
  start: [1.3, 0, 0]
  speed: 0.5
  does:
    - stand: 3
    - walk: [[4, 0], [4, 3.0]]
    - linger: 5
    - walk: [4, 7.5]
    - stand: 3
    - sit: 16  # upright at first, and slouching for the second half
    - stand: 2
    - walk: [7, 8.5]
    - fall: 3
bystanders:
  - start: [7.5, 4.9, 3.14]
    speed: 0.8
    does:
      - stand: 25.5
      - walk: [0, 4.9]
