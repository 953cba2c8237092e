# What the person's legs are doing, and where. The stamp is that of the ranges.
# Places are in the header's frame, which is the odometry's; they are NaN where not known.
std_msgs/Header header

uint8 UNKNOWN=0
uint8 STOPPED=1    # standing or seated
uint8 WALKING=2    # changing place
uint8 LINGERING=3  # moving the legs without changing place
uint8 SIT_STAND=4  # sitting down, standing up or squatting

uint8 state
float64[5] probabilities        # by state
geometry_msgs/Point position    # m, midway between the knees
geometry_msgs/Vector3 velocity  # m/s
float64[3] covariance           # m^2: xx, xy and yy of the position
float64 age                     # s before the stamp at which both antennas last had a range
float64 shadow                  # m that a body in the way is thought to add to the worst link
string reason                   # why the state is unknown; otherwise empty
