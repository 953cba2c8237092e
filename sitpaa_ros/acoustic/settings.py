"""Settings of the acoustic chain."""

from dataclasses import dataclass

from sitpaa_ros.settings import Settings, setting


@dataclass(frozen=True)
class AcousticSettings(Settings):
    method: str = setting(
        "profile",
        "profile: whole range profiles, with memory. paper: SitPAA's six and nine features.",
        choices=("profile", "paper"),
    )
    sound_source: str = setting(
        "device",
        "device: play and record on a sound card. topic: take the blocks on acoustic/sound.",
        choices=("device", "topic"),
    )
    microphone: str = setting("default", "The name of the input device, or a part of it.")
    speaker: str = setting("default", "The name of the output device, or a part of it.")
    volume: float = setting(
        0.1, "The chirp's amplitude, as a share of full scale.", limits=(0.001, 0.5)
    )
    sound_latency: float = setting(
        0.3, "The sound card's buffer. Raise it if samples are lost.", unit="s", limits=(0.02, 1.0)
    )
    empty_scene: str = setting(
        "", "A file from sitpaa calibrate acoustic. It helps the default; the paper needs it."
    )
    enrollment: str = setting("", "A file from sitpaa enroll, which adapts the models to a person.")
    acoustic_models: str = setting(
        "", "A folder from sitpaa train acoustic. Empty means the shipped models."
    )
    seated_confidence: float = setting(
        0.5, "A posture or action that is less probable than this is unknown.", limits=(0.0, 1.0)
    )
    sound_frame: str = setting("microphone", "The frame of the speaker and the microphone.")
