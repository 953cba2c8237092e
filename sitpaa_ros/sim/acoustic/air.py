"""The process between a private server's speaker and its microphone. States come on stdin."""

import sys
import threading
from queue import SimpleQueue

import numpy as np
import sounddevice

from sitpaa_ros.acoustic.chirp import RATE, SITPAA_CHIRP
from sitpaa_ros.acoustic.settings import AcousticSettings
from sitpaa_ros.sim.acoustic.desk import Desk

_LENGTH = SITPAA_CHIRP.length(RATE)
_CHIRPS = 5  # at a time
_LATENCY = 0.4  # s, to ride out a busy computer


def carry(state: str, seed: int) -> None:
    Desk("upright").sound(0.01)  # compile before the stream starts
    desk, orders = Desk(state, seed), SimpleQueue[str]()
    threading.Thread(target=_read_orders, args=[orders], daemon=True).start()
    devices = "room_in", "room_out"
    with sounddevice.Stream(RATE, _LENGTH, devices, channels=1, latency=_LATENCY) as stream:
        stream.write(np.zeros(round(_LATENCY * RATE), np.float32))
        print("ready", flush=True)
        while True:
            while not orders.empty():
                if not (order := orders.get()):
                    return
                desk.show(order)
            played = stream.read(_CHIRPS * _LENGTH)[0].reshape(_CHIRPS, _LENGTH)
            stream.write(desk.answer(played / AcousticSettings().volume).astype(np.float32))


def _read_orders(orders: SimpleQueue[str]) -> None:
    for line in sys.stdin:
        orders.put(line.strip())
    orders.put("")


if __name__ == "__main__":
    carry(sys.argv[1], int(sys.argv[2]))
