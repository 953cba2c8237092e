# Someone who does not wear the modules, as a scan or the radar sees them.
int64 id
geometry_msgs/Point position    # m
geometry_msgs/Vector3 velocity  # m/s
float64 unseen                  # s since a sensor last vouched for them
bool has_moved                  # if not, this only has the shape of legs, and may be a post
