# All that the tracker knows after a round of ranges, at the stamp and in the frame of `wearer`.
LegState wearer
float64 unwitnessed   # s since a scan or the radar ruled out that the wearer is nearer; may be Inf
bool on_foot          # strides or a second sensor vouch for the wearer's motion
float64 other_side    # the probability that the wearer is at their mirror image in the antennas' line
Bystander[] bystanders
float64[] circles     # x, y and the range to the nearer leg, of each antenna that had one
string fault          # a reason of the follower's, such as frozen_ranges; empty if all is well
string detail         # such as which module
