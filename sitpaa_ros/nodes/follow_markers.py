"""What RViz shows of the legs and of the follower. All of it is in the odometry frame."""

from __future__ import annotations

import math

import numpy as np
from std_msgs.msg import Header
from visualization_msgs.msg import Marker, MarkerArray

from sitpaa_ros.follow.follower import Follower
from sitpaa_ros.follow.reasons import Mode
from sitpaa_ros.geometry import Pose
from sitpaa_ros.legs.person import LegState
from sitpaa_ros.nodes.convert import pose_message
from sitpaa_ros.nodes.drawing import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, WHITE, Drawing
from sitpaa_ros.tracking.people import People

_STATE_COLOURS = dict(zip(LegState, (GREY, BLUE, GREEN, ORANGE, PURPLE), strict=True))
_MODE_COLOURS = dict(zip(Mode, (GREY, RED, BLUE, GREEN, GREEN), strict=True))
_CIRCLE = np.exp(1j * np.linspace(0, math.tau, 33))


def leg_markers(stamp: Header, people: People) -> MarkerArray:
    person = people.wearer
    drawing, state = Drawing(stamp), LegState(person.state)
    colour, knees = _STATE_COLOURS[state], [(*leg, 0.55) for leg in person.legs]
    drawing.add("legs", Marker.SPHERE_LIST, colour, (0.12, 0.12, 0.12), points=knees)
    drawing.text("state", state.name.lower(), colour, (*person.position, 1.0))

    xx, xy, yy = person.covariance
    variances, axes = np.linalg.eigh([[xx, xy], [xy, yy]])
    two_sigma = (*(4 * np.sqrt(np.abs(variances))), 0.01)
    ellipse = drawing.add("uncertainty", Marker.CYLINDER, colour, two_sigma, alpha=0.3)
    ellipse.pose = pose_message(Pose(*person.position, math.atan2(axes[1, 0], axes[0, 0])))
    if people.bystanders:
        others = [(*one.position, 0.55) for one in people.bystanders]
        drawing.add("bystanders", Marker.SPHERE_LIST, ORANGE, (0.4, 0.4, 0.4), points=others)
    return drawing.array


def follower_markers(stamp: Header, follower: Follower) -> MarkerArray:
    command, wearer = follower.command, follower.inputs.people.wearer
    drawing, inputs, settings = Drawing(stamp), follower.inputs, follower.settings
    colour, place = RED if follower.alarm.raised else _MODE_COLOURS[command.mode], inputs.robot[:2]
    if settings.footprint:
        corners = [inputs.robot.to_parent(*corner) for corner in settings.outline[0].tolist()]
        drawing.add("robot", Marker.LINE_STRIP, colour, (0.04,), points=[*corners, corners[0]])
    else:
        size = 2 * settings.robot_radius, 2 * settings.robot_radius, 0.3
        drawing.add("robot", Marker.CYLINDER, colour, size, (*place, 0.15), alpha=0.7)
    drawing.text("status", f"{command.mode.name}\n{command.reason.code}", colour, (*place, 0.9))
    if (route := follower.planner.route) and len(route.points) > 1:
        drawing.add("path", Marker.LINE_STRIP, GREEN, (0.03,), points=route.points)
    if math.isfinite(sum(wearer.position)):
        ring = complex(*wearer.position) + settings.desired_distance * _CIRCLE
        points = zip(ring.real, ring.imag, strict=True)
        drawing.add("gap", Marker.LINE_STRIP, WHITE, (0.01,), alpha=0.5, points=points)
    if len(inputs.map.obstacles):
        shown = inputs.map.obstacles[:: 1 + len(inputs.map.obstacles) // 200]
        drawing.add("obstacles", Marker.POINTS, ORANGE, (0.03, 0.03), points=shown)
    return drawing.array
