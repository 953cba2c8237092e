"""A speaker and a microphone, through PortAudio."""
