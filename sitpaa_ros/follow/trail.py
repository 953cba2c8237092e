"""The path that the person walked, which is known to be free."""

from __future__ import annotations

import math

from sitpaa_ros.legs.person import Point

_SPACING = 0.12  # m
_LOOP = 0.4  # m; a path that comes this near to itself has closed a loop
_BREAK = 1.2  # m between two crumbs
_OLDEST = 400  # crumbs


class Trail:
    def __init__(self) -> None:
        self.crumbs: list[Point] = []

    def extend(self, place: Point) -> None:
        crumbs = self.crumbs
        if crumbs and math.dist(crumbs[-1], place) < _SPACING:
            return
        if crumbs and math.dist(crumbs[-1], place) > _BREAK:
            crumbs.clear()  # they went on unseen, so the old trail may lead anywhere
        # Where the person went and came back, the robot need not go.
        for index, crumb in enumerate(crumbs[: -math.ceil(2 * _LOOP / _SPACING)]):
            if math.dist(crumb, place) < _LOOP:
                del crumbs[index + 1 :]
                break
        crumbs.append(place)
        del crumbs[:-_OLDEST]

    def aim(self, robot: Point, goal: Point, lookahead: float) -> Point:
        """Return the point of the trail to steer at, and forget what the robot has passed."""
        crumbs = self.crumbs
        distances = [math.dist(crumb, robot) for crumb in crumbs]
        passed = [i for i, distance in enumerate(distances) if distance < lookahead]
        if not passed and crumbs and min(distances) < 2 * lookahead:
            passed = [distances.index(min(distances))]  # beside the trail: do not turn back for it
        if passed:
            del crumbs[: passed[-1]]
        # Averaging a stretch takes out the sway of the steps and the noise of the bearing.
        ahead = [*crumbs[bool(passed) :], goal][: math.ceil(lookahead / _SPACING)]
        return sum(x for x, _ in ahead) / len(ahead), sum(y for _, y in ahead) / len(ahead)
