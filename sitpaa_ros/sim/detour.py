"""How a person picks a way round the robot: a sideways offset from the path that they meant."""

import math

import numpy as np

from sitpaa_ros.compiled import compiled
from sitpaa_ros.geometry import Array
from sitpaa_ros.sim.planar import clearance

# From the most to the least comfortable: the room between the pelvis and the robot's body, in
# metres, and how many metres they move aside for each metre on. The last is a side step.
_MANNERS = np.array([(0.45, 0.6), (0.36, 1.5), (0.3, 4.0)])
_WIDEST, _SPACING = 1.2, 0.1  # m, of the offsets that they consider
_SHOULDER = 0.22  # m from the pelvis to a wall
_LOOK_AHEAD = 1.6  # m
_STRIDE = 3  # frames between the points that are checked


@compiled
def choose_way(
    path: Array, offset: Array, robot: Array, segments: Array, circles: Array
) -> tuple[float, float, float, float]:
    """Return x and y of the offset to make for, how steeply, and how far the way is then free.

    A row of `path` is x, y and the distance stepped so far, from now on. `robot` is x, y, radius.
    They take the robot to stay where it is, so it is up to the robot not to run into them.
    """
    ahead = path[: np.searchsorted(path[:, 2], path[0, 2] + _LOOK_AHEAD) + 1 : _STRIDE]
    nearest = int(np.argmin((ahead[:, 0] - robot[0]) ** 2 + (ahead[:, 1] - robot[1]) ** 2))
    tangent = ahead[min(nearest + 2, len(ahead) - 1)] - ahead[max(nearest - 2, 0)]
    heading = math.atan2(tangent[1], tangent[0])
    left_x, left_y = -math.sin(heading), math.cos(heading)
    # They keep to the side of the robot that they are on.
    east, north = ahead[nearest, 0] - robot[0], ahead[nearest, 1] - robot[1]
    side = 1.0 if (east + offset[0]) * left_x + (north + offset[1]) * left_y > 0 else -1.0
    for room, slope in _MANNERS:
        for sign in (side, -side):
            for aside in sign * np.arange(0.0, _WIDEST, _SPACING):
                x, y = aside * left_x, aside * left_y
                if math.isinf(_free(ahead, offset, x, y, slope, robot, room, segments, circles)):
                    return x, y, slope, math.inf
    x, y, room = offset[0], offset[1], _MANNERS[-1, 0]
    return x, y, 0.0, _free(ahead, offset, x, y, 0.0, robot, room, segments, circles)


@compiled
def _free(
    path: Array,
    offset: Array,
    to_x: float,
    to_y: float,
    slope: float,
    robot: Array,
    room: float,
    segments: Array,
    circles: Array,
) -> float:
    """Return how far they can step while making for an offset; infinite if nothing stops them."""
    change = math.hypot(to_x - offset[0], to_y - offset[1]) + 1e-9
    before = math.inf
    for index in range(len(path)):
        stepped = path[index, 2] - path[0, 2]
        share = min(slope * stepped / change, 1.0)
        aside_x = offset[0] + share * (to_x - offset[0])
        aside_y = offset[1] + share * (to_y - offset[1])
        x, y = path[index, 0] + aside_x, path[index, 1] + aside_y
        apart = math.hypot(x - robot[0], y - robot[1]) - robot[2]
        if index and path[index, 2] > path[index - 1, 2]:
            if apart < min(room, before):  # anyone may step away from a robot that is too near
                return stepped
            # Their own path is taken to be passable, however narrow.
            spare = clearance(x, y, segments, circles) if aside_x or aside_y else math.inf
            if spare < _SHOULDER and spare < clearance(
                path[index, 0], path[index, 1], segments, circles
            ):
                return stepped
        before = apart
    return math.inf
