"""A seated person, a room and a sound card, as a chirp hears them."""
