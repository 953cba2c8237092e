# One person's posture, from the radar, from sound, or fused.
# The stamp is the time of the measurement.
std_msgs/Header header

# The numbers are those of hri_msgs/BodyPosture.
uint8 UNKNOWN=0
uint8 STANDING=1
uint8 SITTING=2
uint8 LYING=4

string source                 # radar, acoustic or fused
int32 id -1                   # the radar's spot; -1 where there is none
geometry_msgs/Point position  # m, in the header's frame; NaN where it is not known
uint8 posture
float32 confidence            # 0 to 1
bool fall_suspected           # a fall may be under way: stop, but raise no alarm yet
bool fall                     # true from a confirmed fall until the person gets up
float32 unseen                # s since the radar last saw this person, who may be keeping still
uint8 more                    # how many more messages of this radar frame follow
string seated_posture         # from sound; otherwise empty
string action                 # from sound; otherwise empty
string reason                 # why the posture is unknown; otherwise empty
