"""Procedural people: a build, a repertoire of movements, and labels for what they did."""

from sitpaa_ros.sim.people.actor import Actor
from sitpaa_ros.sim.people.build import Build

__all__ = ["Actor", "Build"]
