"""TI IWR6843: bytes <-> frames, and the dialogue on its command port."""
