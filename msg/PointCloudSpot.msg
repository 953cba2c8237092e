# One person as a radar sees them: a spot, and the points that belong to it.
# Places are in the frame of the PointCloudSpotArray, with z from the floor.
int32 id                        # never reused while radar_bridge runs
geometry_msgs/Point position    # m; z is the median height of the recent points
geometry_msgs/Vector3 velocity  # m/s on the floor plan
float64 unseen                  # s since the radar last saw this person, who may be keeping still
float64[] points                # this frame's, in rows of x, y, z (m) and Doppler (m/s, away)

bool has_ellipsoid              # false if the firmware sent only a track
float64[3] centre               # m, of the recent points
float64[9] covariance           # m^2, of the recent points, row by row
