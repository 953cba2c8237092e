# What the follower does, and why.
std_msgs/Header header

uint8 DISABLED=0
uint8 HOLDING=1      # an input cannot be trusted
uint8 PARKED=2       # waiting for the person to walk
uint8 FOLLOWING=3
uint8 APPROACHING=4  # going to where the person stopped

uint8 mode
string reason       # for programs, such as stale_odometry
string explanation  # for people
float64 v           # m/s
float64 w           # rad/s
builtin_interfaces/Time legs_stamp  # of the newest leg state that it has taken
float64 gap         # m to the person, along the way there; NaN if that is not known
