"""The node `acoustic_posture`: a speaker and a microphone -> seated posture and actions."""

from __future__ import annotations

import array
import math
import time
from collections.abc import Mapping
from typing import Any

import numpy as np
from geometry_msgs.msg import Point
from nav_msgs.msg import Odometry
from rclpy.qos import qos_profile_sensor_data

from sitpaa_ros.acoustic.chain import SETTLING_TIME, AcousticChain
from sitpaa_ros.acoustic.chirp import RATE
from sitpaa_ros.acoustic.judge import Decision
from sitpaa_ros.acoustic.settings import AcousticSettings
from sitpaa_ros.devices.sound.card import SoundCard
from sitpaa_ros.errors import InputError
from sitpaa_ros.geometry import Array
from sitpaa_ros.messages import seconds
from sitpaa_ros.messages.following import odometry_of
from sitpaa_ros.models.acoustic import load_method
from sitpaa_ros.msg import PostureState, Sound
from sitpaa_ros.nodes.base import Health, SitpaaNode
from sitpaa_ros.nodes.convert import header
from sitpaa_ros.nodes.qos import DEEP

NO_SOUND = "nothing arrives on acoustic/sound"
_SOUND_TIMEOUT = 1.0  # s


def sound_message(t: float, frame: str, samples: Array, rate: int = RATE) -> Sound:
    """The samples must be band-passed."""
    packed = array.array("f", samples.astype(np.float32).tobytes())
    return Sound(header=header(t, frame), rate=rate, samples=packed)


class AcousticPostureNode(SitpaaNode[AcousticSettings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("acoustic_posture", AcousticSettings(), **options)
        self._method = load_method(self.settings)
        self._chain = self._new_chain(RATE)
        self._heard_at = self._driven_at = -math.inf
        self._topic_fault = NO_SOUND
        self._postures = self.create_publisher(PostureState, "acoustic/posture", 10)
        self.create_subscription(Odometry, "odom", self._on_odometry, qos_profile_sensor_data)
        self.create_timer(0.2, self._report_silence)

        self._card: SoundCard | None = None
        if self.settings.sound_source == "device":
            self._card = SoundCard(self.settings, lambda: self._chain.watch.fault)
            self._sounds = self.create_publisher(Sound, "acoustic/sound", 10)
            self.create_timer(0.05, self._read_card)
        else:
            self.create_subscription(Sound, "acoustic/sound", self._on_sound, DEEP)

    def health(self) -> Mapping[str, Health]:
        watch = self._chain.watch
        values: dict[str, object] = {
            "direct path (dB of full scale)": round(watch.level_db, 1),
            "noise (dB of the direct path)": round(watch.noise_db, 1),
            "drift (ppm)": round(watch.drift * 1e6, 1),
            "delay jumps": watch.jumps,
        }
        if self._card:
            values |= {
                "underruns and overruns": self._card.flags,
                "dropped samples": self._card.dropped,
            }
        device = self.settings.microphone if self._card else "acoustic/sound"
        return {"sound": Health(self._silence() or watch.fault, values, device)}

    def on_time_jump(self) -> None:
        self._chain = self._new_chain(self._chain.rate)
        self._heard_at = self._driven_at = -math.inf

    def stop(self) -> None:
        if self._card:
            self._card.close()

    def _new_chain(self, rate: int) -> AcousticChain:
        return AcousticChain(self._method, self.settings.seated_confidence, rate)

    def _on_odometry(self, message: Odometry) -> None:
        if odometry_of(message).moving:
            self._driven_at = self.now()

    def _read_card(self) -> None:
        assert self._card
        for block in self._card.read():
            t = block.t + self.now() - time.monotonic()
            self._sounds.publish(sound_message(t, self.settings.sound_frame, block.samples))
            self._hear(t, block.samples)

    def _on_sound(self, message: Sound) -> None:
        try:
            if message.rate != self._chain.rate:
                self._chain = self._new_chain(message.rate)
        except InputError as error:
            self._topic_fault = f"acoustic/sound: {error}"
            return
        self._topic_fault = NO_SOUND
        self._hear(seconds(message.header.stamp), np.frombuffer(message.samples, np.float32))

    def _hear(self, t: float, samples: Array) -> None:
        self._heard_at = self.now()
        driving = self._heard_at - self._driven_at < SETTLING_TIME
        for result in self._chain.step(t, samples, driving=driving):
            if isinstance(result, Decision):
                self._publish(result)

    def _silence(self) -> str | None:
        """Return why there is no sound, if there is none."""
        if self._card:
            return self._card.fault
        return self._topic_fault if self.now() - self._heard_at > _SOUND_TIMEOUT else None

    def _report_silence(self) -> None:
        if reason := self._silence():
            self._publish(Decision(self.now(), reason=reason))

    def _publish(self, decision: Decision) -> None:
        ahead = math.nan if decision.distance is None else decision.distance
        message = PostureState(
            header=header(decision.t, self.settings.sound_frame),
            source="acoustic",
            position=Point(x=ahead, y=math.nan, z=math.nan),
            posture=int(decision.posture),
            confidence=decision.confidence,
            seated_posture=decision.seated_posture,
            action=decision.action,
            reason=decision.reason,
        )
        self._postures.publish(message)
