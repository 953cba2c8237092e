# One round of UWB ranges, in metres, with each link's offset taken off. NaN is a missing range.
# The frame lies midway between the antennas: a is to the left, and b to the right.
std_msgs/Header header

float64 left_a
float64 left_b
float64 right_a
float64 right_b
bool[4] missing   # in the order above
float64 baseline  # between the antennas

# From the frame's origin to each leg, by Stewart's theorem.
float64 left
float64 right
