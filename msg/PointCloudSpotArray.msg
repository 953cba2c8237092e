# Everyone in one radar frame. No spots is an empty room; no message is a dead radar.
std_msgs/Header header
PointCloudSpot[] spots
geometry_msgs/Pose viewpoint  # the radar's place and yaw, with its height as z
string fault                  # why postures cannot be told from this frame; otherwise empty
