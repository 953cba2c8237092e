"""Random stretches of everyday movement, to train on."""

from dataclasses import replace

import numpy as np

from sitpaa_ros.body import Motion
from sitpaa_ros.geometry import Array, wrap
from sitpaa_ros.sim.people.actor import Actor
from sitpaa_ros.sim.people.aids import AIDS
from sitpaa_ros.sim.people.build import Build
from sitpaa_ros.sim.people.skeleton import direction

_FRAIL_SHARE = 0.3


def daily_life(rng: np.random.Generator, seconds: float) -> Motion:
    """Return at least `seconds` of a random person in a room."""
    frail = rng.random() < _FRAIL_SHARE
    actor = Actor(_frail(rng) if frail else Build.random(rng), rng)
    weights = (_HABITS | _FRAIL_HABITS) if frail else _HABITS
    # Each person has habits of their own, so that no order of events can be relied on.
    habits = rng.dirichlet(list(weights.values()))
    actor.stand(0.2)
    while actor.elapsed < seconds:
        list(weights)[rng.choice(len(weights), p=habits)](actor, rng)
    return actor.motion()


def _frail(rng: np.random.Generator) -> Build:
    """Draw a slow walker. Some shuffle in quick, tiny steps, and some take their time."""
    return replace(
        Build.random(rng),
        speed=rng.uniform(0.25, 0.5),
        step_time=rng.uniform(0.4, 0.8),
        foot_lift=rng.uniform(0.03, 0.12),
        aid=AIDS[rng.integers(len(AIDS))],
    )


def _here(actor: Actor) -> Array:
    return np.array(actor.pose[:2])


def _pace(actor: Actor, rng: np.random.Generator) -> float:
    return actor.build.speed * rng.uniform(0.5, 1.3)


def _walk(actor: Actor, rng: np.random.Generator, last_turn: float = 0.0) -> None:
    place, heading, waypoints = _here(actor), actor.pose.yaw, []
    for _ in range(rng.integers(1, 4)):
        heading += rng.normal(0, 0.9) if rng.random() < 0.7 else rng.normal(np.pi, 0.4)
        if np.hypot(*place) > 2.5 and direction(heading) @ place > 0:
            heading += np.pi * rng.uniform(0.7, 1.3)  # the room has walls
        place = place + 0.7 * 7 ** rng.random() * direction(heading)
        waypoints.append(place)
    stopping_time = rng.uniform(0.25, 1.2)
    actor.walk_to(waypoints, _pace(actor, rng), stopping_time=stopping_time, last_turn=last_turn)
    actor.overlap(rng.uniform(0.0, 0.8))


def _walk_slowly(actor: Actor, rng: np.random.Generator) -> None:
    """Get somewhere at a crawl, in bouts with pauses between them."""
    heading, speed = actor.pose.yaw + rng.normal(0, 0.7), 0.14 * 2.4 ** rng.random()
    bouts = rng.integers(1, 4)
    for _ in range(bouts):
        length = rng.uniform(1.3, 3.0) if bouts == 1 else rng.uniform(0.6, 1.4)
        bend = _here(actor) + length / 2 * direction(heading)
        heading += rng.normal(0, 0.45)
        actor.walk_to([bend, bend + length / 2 * direction(heading)], speed)
        actor.stand(0.2 * 20 ** rng.random(), sway=rng.uniform(0.002, 0.015))


def _shuffle(actor: Actor, rng: np.random.Generator) -> None:
    """Long and wide, as this is what a slow walk is most easily taken for."""
    actor.linger(rng.uniform(5.0, 12.0), rng.uniform(0.25, 0.42))


def _step_aside(actor: Actor, rng: np.random.Generator) -> None:
    """Side steps, back steps and creeping: around the border of what counts as walking."""
    target = _here(actor) + rng.uniform(0.3, 1.5) * direction(rng.uniform(0, 2 * np.pi))
    actor.walk_to([target], rng.uniform(0.12, 0.7), face_ahead=rng.random() < 0.3)
    actor.overlap(rng.uniform(0.0, 0.8))


def _potter(actor: Actor, rng: np.random.Generator) -> None:
    """Drift about in small steps, as when sweeping a floor."""
    for _ in range(rng.integers(2, 9)):
        actor.turn(rng.normal(0, 0.5), rng.normal(0, 0.16, 2))
        actor.overlap(rng.uniform(0.0, 0.5))
        if rng.random() < 0.4:
            actor.stand(rng.uniform(0.3, 1.2), sway=rng.uniform(0.02, 0.05))


def _linger(actor: Actor, rng: np.random.Generator) -> None:
    kind = rng.random()
    if kind < 0.4:
        actor.linger(rng.uniform(0.5, 6.0), rng.uniform(0.05, 0.35))
    elif kind < 0.65:
        actor.turn(rng.uniform(-np.pi, np.pi), rng.normal(0, 0.1, 2))
        actor.overlap(rng.uniform(0.0, 0.8))
    elif kind < 0.85:
        actor.stand(rng.uniform(1.5, 6.0), sway=rng.uniform(0.02, 0.08))
    else:
        leg, bearing = int(rng.integers(2)), rng.normal(0, 0.5)
        length, seconds = rng.uniform(0.2, 0.6), rng.uniform(1.1, 2.4)
        for _ in range(rng.integers(1, 10)):
            actor.step_out(leg, length, bearing, seconds)


def _pause(actor: Actor, rng: np.random.Generator) -> None:
    actor.stand(0.7 * 30 ** rng.random(), sway=0.001 * 20 ** rng.random())


def _sit(actor: Actor, rng: np.random.Generator, overlap: float = 0.0) -> None:
    actor.sit_down()
    actor.overlap(overlap)
    fidget = rng.uniform(0.0, 0.03) if rng.random() < 0.2 else 0.0
    actor.stay_seated(0.7 * 16 ** rng.random(), fidget)
    actor.stand_up()
    if rng.random() < 0.6:
        _leave_seat(actor, rng)


def _leave_seat(actor: Actor, rng: np.random.Generator) -> None:
    """Walk off while still rising, and often come back to the seat."""
    seat, pace = actor.pose, _pace(actor, rng)
    far = _here(actor) + rng.uniform(1.2, 3.5) * direction(seat.yaw + rng.normal(0, 0.3))
    if rng.random() < 0.4:
        actor.walk_to([far], pace)
        actor.overlap(rng.uniform(0.3, 0.9))
        return
    round_the_end = far + rng.normal(0, 0.3, 2)
    back = np.array(seat.to_parent(*rng.normal(0, 0.08, 2)))
    actor.walk_to([far, round_the_end, back], pace, last_turn=_about_turn(rng))
    actor.overlap(rng.uniform(0.3, 0.9))
    _sit(actor, rng, overlap=rng.uniform(0.6, 1.5))


def _walk_to_seat(actor: Actor, rng: np.random.Generator) -> None:
    _walk(actor, rng, last_turn=_about_turn(rng))
    _sit(actor, rng, overlap=rng.uniform(0.3, 1.4))


def _about_turn(rng: np.random.Generator) -> float:
    return wrap(rng.normal(np.pi, 0.5))


def _exercise(actor: Actor, rng: np.random.Generator) -> None:
    rest, squats = max(rng.uniform(-0.3, 0.4), 0.0), rng.random() < 0.25
    seat_height = rng.uniform(0.38, 0.52)
    for _ in range(rng.integers(2, 11)):
        if squats:
            actor.squat(rest)
        else:
            actor.sit_down(seat_height)
            actor.stay_seated(rest)
            actor.stand_up()


def _stoop(actor: Actor, rng: np.random.Generator) -> None:
    if rng.random() < 0.6:
        actor.bend(rng.uniform(0.1, 1.5))
    else:
        actor.squat(rng.uniform(0.3, 3.0))


def _fall(actor: Actor, rng: np.random.Generator) -> None:
    actor.fall()
    actor.lie(rng.uniform(1.0, 4.0))
    actor.get_up()


_HABITS = {
    _walk: 3.0,
    _step_aside: 1.0,
    _potter: 1.2,
    _linger: 2.2,
    _pause: 2.5,
    _sit: 1.2,
    _walk_to_seat: 0.9,
    _exercise: 0.25,
    _stoop: 0.5,
    _fall: 0.15,
    _shuffle: 0.7,
}
_FRAIL_HABITS = {_walk: 0.6, _walk_to_seat: 0.3, _step_aside: 0.4, _walk_slowly: 5.0}
