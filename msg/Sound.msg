# A block of one microphone's samples, band-passed around the chirp so that it holds no speech.
# The stamp is the time of the first sample.
std_msgs/Header header

uint32 rate        # Hz
float32[] samples  # shares of full scale
