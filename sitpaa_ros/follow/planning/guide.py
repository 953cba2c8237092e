"""Where the person has gone, which the planner keeps from one spell of driving to the next."""

from __future__ import annotations

import math
from collections.abc import Sequence

from sitpaa_ros.follow.hazards import Situation, bystanders
from sitpaa_ros.follow.inputs import Inputs
from sitpaa_ros.follow.lurch import LurchWatch
from sitpaa_ros.follow.planning.blind_corner import BlindCorner
from sitpaa_ros.follow.planning.doorways import Doorways
from sitpaa_ros.follow.planning.route import (
    Route,
    Surroundings,
    along_the_trail,
    plan_route,
    survey,
)
from sitpaa_ros.follow.planning.side_probe import SideProbe
from sitpaa_ros.follow.planning.sight import Sight
from sitpaa_ros.follow.planning.trail import Trail, between, doubts_along
from sitpaa_ros.follow.planning.wake import Wake
from sitpaa_ros.follow.planning.whereabouts import Whereabouts
from sitpaa_ros.follow.settings import FollowerSettings
from sitpaa_ros.legs.person import NOWHERE, LegState, Person, Point
from sitpaa_ros.tracking.people import Circle
from sitpaa_ros.tracking.view import EMPTY, visibility

_HORIZON = 40  # crumbs that one route covers
_MOVES = 0.2  # m/s
_AT_ITS_END = 5  # points; a shorter route has got as far along the trail as it can
_GONE = 1.5  # m from where they were last shown; a fall takes nobody's knees that far
_LEFT = 2.0  # m: the same for a guess, which is rougher


class Guide:
    def __init__(self) -> None:
        self.trail, self.wake, self.probe = Trail(), Wake(), SideProbe()
        self.goal: Point = NOWHERE
        self.goal_is_sure = True  # they were seen to walk there
        self.whereabouts: Whereabouts | None = None  # while they are out of sight
        self.range = math.inf  # m: the shortest of the newest ranges
        self.blind_corner, self.doorways = BlindCorner(), Doorways()
        self.sight, self._lurches = Sight(), LurchWatch()
        self.is_hidden = False  # out of sight, and not lying in plain view below the scan either

    @property
    def situation(self) -> Situation:
        return Situation(
            out_of_sight=self.is_hidden, feet=self._lurches.feet, body=self._vanished_at
        )

    @property
    def _vanished_at(self) -> Point | None:
        """Who vanishes with nothing to hide behind lies below the scan, until they prove gone."""
        last = self.sight.last.position
        in_the_open = self.whereabouts and not self.sight.at_an_edge
        return last if in_the_open and math.dist(last, self.goal) < _LEFT else None

    def see(self, inputs: Inputs, *, walks: bool) -> None:
        """Take a round. A sure goal moves only while they walk: who falls lies from there on."""
        people, robot = inputs.people, inputs.robot[:2]
        person = people.wearer
        self.wake.extend(robot)
        self.trail.forget_passed(robot)
        if not math.isfinite(sum(person.position)):
            return
        distance = math.dist(person.position, robot)
        self.range = min((one.radius for one in people.circles), default=distance)
        self._look(inputs)
        if self.sight.is_shown or not self.trail.floor:
            if walks or len(inputs.map.things):
                self._extend(person.position, inputs)
            if (walks or not self.goal_is_sure) and not self.trail.is_broken:
                self.goal, self.goal_is_sure = person.position, walks
        elif self.whereabouts or self._has_vanished(person, walks):
            self.whereabouts = self.whereabouts or Whereabouts(self.trail.end)
            scans, stands = inputs.map, person.state == LegState.STOPPED
            self.whereabouts.see(person.t, people.circles, scans.view, scans.things, stands=stands)
            self.goal, self.goal_is_sure = self.whereabouts.path[-1], False

    def set_off(self, inputs: Inputs, *, anew: bool) -> None:
        """A new job is for where they are now, even if they crept there."""
        if not self.whereabouts and (anew or self.goal is NOWHERE):
            if self.sight.is_shown or not self.trail.floor:
                self._extend(inputs.people.wearer.position, inputs)
            self.goal = self.trail.end

    def route(self, inputs: Inputs, settings: FollowerSettings) -> Route:
        """Lead to the end of the trail first, and search the map only for the rest."""
        robot, crumbs = inputs.robot[:2], self.trail.crumbs
        person = self.goal if self.whereabouts else inputs.people.wearer.position
        unseen = between(self.whereabouts.path) if self.whereabouts and not crumbs else []
        ahead = crumbs[:_HORIZON] or unseen[-_HORIZON * 2 :]
        direct = not crumbs or (not self.whereabouts and len(crumbs) <= _HORIZON)
        waypoints = [robot, *ahead, *[self.goal] * direct]
        if not inputs.has_scanner:
            return along_the_trail(waypoints, person)
        route = plan_route(waypoints, person, self.survey(inputs, waypoints, settings), settings)
        if not route.reaches:  # look farther: back along the wake, and wherever a guess was off
            guesses = [
                *self.trail.guesses,
                *(doubts_along(self.whereabouts.path) if self.whereabouts and unseen else ()),
            ]
            places = [*waypoints, *self.wake.places, *self._floor()[-_HORIZON:]]
            route = plan_route(
                waypoints, person, self.survey(inputs, places, settings, guesses), settings
            )
        self.doorways.see(route, self.wake, inputs.map.things)
        if not direct and len(route.points) < _AT_ITS_END:
            del crumbs[:_HORIZON]
        return route

    def survey(
        self,
        inputs: Inputs,
        places: list[Point],
        settings: FollowerSettings,
        guesses: Sequence[Circle] = (),
    ) -> Surroundings:
        floor, people = self._floor() or places[:1], bystanders(inputs, self.situation)
        return survey(places, inputs.map.things, people, floor, self.wake, settings, guesses)

    def arrive(self) -> None:
        if not self.whereabouts:
            self.goal_is_sure = True
            self.trail.guesses.clear()

    def _look(self, inputs: Inputs) -> None:
        people, place, lost = inputs.people, inputs.people.wearer.position, self.whereabouts
        self.sight.see(
            people, inputs.map, inputs.walkers, is_plausible=not lost or lost.allows(place)
        )
        in_the_open = visibility(inputs.map.view, *map(float, place)) == EMPTY
        self.is_hidden = bool(lost) and not (self.sight.is_shown or in_the_open)
        if not inputs.has_scanner:
            self.blind_corner.see(people, inputs.robot[:2], self.trail.crumbs)
        if self.sight.in_view and people.unwitnessed < math.inf:  # by UWB alone, the gap is wide
            self._lurches.see(people.wearer)
        elif lost:
            self._lurches.see_place(self.goal)

    def _has_vanished(self, person: Person, walks: bool) -> bool:
        """Who stands and is no longer shown has only sat down, or been hidden by someone."""
        last = self.sight.last
        moves = walks or math.hypot(*last.velocity) > _MOVES
        has_left = not math.dist(person.position, last.position) < _GONE
        return not self.sight.in_view and (moves or has_left or not self.goal_is_sure)

    def _floor(self) -> list[Point]:
        return [*self.trail.floor, *(between(self.whereabouts.path) if self.whereabouts else ())]

    def _extend(self, place: Point, inputs: Inputs) -> None:
        if self.whereabouts:
            self.trail.bridge([*self.whereabouts.path, place])
            self.whereabouts = None
        self.trail.extend(place, inputs.robot[:2], has_map=inputs.has_scanner)
