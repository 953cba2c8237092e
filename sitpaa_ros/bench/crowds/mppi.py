"""The baseline that samples: `pytorch-mppi`, with a cost made for these scenes.

A state is x and y from the robot along the scene's axes, yaw, v and w. An action is the two
accelerations as shares of their limits, so every rollout is one that the robot can drive.
"""

from __future__ import annotations

import time
from typing import NamedTuple

import numpy as np
import torch
from pytorch_mppi import MPPI
from pytorch_mppi.mppi import SpecificActionSampler
from torch import Tensor

from sitpaa_ros.bench.crowds import rules
from sitpaa_ros.bench.crowds.field import CELL, CELLS, distance_field
from sitpaa_ros.bench.crowds.rules import GAP, HALF_LENGTH, HALF_WIDTH, STEP, Move, View

ROLLOUTS, HORIZON = 1000, 40
_TIMES = STEP * torch.arange(1, HORIZON + 1)
_CHANGE = STEP * torch.tensor([rules.MAX_ACCELERATION, rules.MAX_TURN_ACCELERATION])
# Two discs cover the rectangle, for the look-up in the distance field.
_DISC_OFFSET, _DISC_RADIUS = HALF_LENGTH / 2, float(np.hypot(HALF_LENGTH / 2, HALF_WIDTH))
_KNOTS = 9  # of a smooth sample


class Weights(NamedTuple):
    """Tuned for success on seed 0. Costs are per step, beside 1 for a metre of error in the gap."""

    temperature: float = 1.0
    speed_noise: float = 0.7
    turn_noise: float = 0.7
    smooth_share: float = 0.7  # of the rollouts
    foresight: float = 2.5  # s in which the weight of a step falls by a factor of e
    leader_memory: float = 0.2  # s over which the leader's velocity is averaged
    far: float = 4.0  # per square metre beyond the gap
    behind: float = 2.0  # per metre from the place behind the leader
    facing: float = 6.0
    turning: float = 0.1
    caution: float = 0.5  # s; as foresight, for the costs below
    touch: float = 600.0
    person: float = 40.0  # at no room
    person_room: float = 0.7  # m
    wall: float = 30.0
    wall_room: float = 0.12


class _SmoothSamples(SpecificActionSampler):  # type: ignore[misc]
    """White noise seldom brakes or swerves for long, so some rollouts get slow noise instead."""

    def __init__(self, count: int, noise: Tensor) -> None:
        super().__init__()
        self._count, self._noise = count, noise
        knots = torch.linspace(0, _KNOTS - 1, HORIZON)[:, None] - torch.arange(_KNOTS)
        self._blend = (1 - knots.abs()).clamp(min=0)

    def sample_trajectories(self, state: Tensor, info: Tensor) -> Tensor:
        """`info` is the plan so far. Sizes vary, down to that plan itself."""
        sizes = torch.linspace(0, 2, self._count)[:, None, None] * self._noise
        return info + sizes * (torch.randn(self._count, 2, _KNOTS) @ self._blend.T).mT


class Mppi:
    def __init__(self, weights: Weights | None = None) -> None:
        torch.set_num_threads(1)
        torch.manual_seed(0)
        self._weights = weights = weights or Weights()
        self._discounts = torch.exp(-_TIMES / weights.foresight)
        self._cautions = torch.exp(-_TIMES / weights.caution)
        self._pace = np.zeros(2)
        noise = torch.tensor([weights.speed_noise, weights.turn_noise])
        nothing = torch.zeros(ROLLOUTS)
        self._planner = MPPI(
            _driven,
            # Costing all steps at once is much faster than costing each.
            lambda _states, _actions: nothing,
            terminal_state_cost=self._cost,
            nx=5,
            noise_sigma=torch.diag(noise**2),
            num_samples=ROLLOUTS,
            horizon=HORIZON,
            lambda_=weights.temperature,
            u_max=torch.ones(2),
            U_init=torch.zeros(HORIZON, 2),
            sample_null_action=True,
            specific_action_sampler=_SmoothSamples(int(weights.smooth_share * ROLLOUTS), noise),
        )

    def step(self, view: View) -> Move:
        start = time.process_time()
        with torch.inference_mode():
            self._see(view)
            state = torch.tensor([0.0, 0.0, view.robot.yaw, view.v, view.w])
            self._planner.shift_nominal_trajectory()
            action = self._planner.command(state, False, self._planner.get_action_sequence())
            v, w = (state[3:] + _CHANGE * action).tolist()
        return Move(v, w, time.process_time() - start)

    def _see(self, view: View) -> None:
        self._field = torch.from_numpy(distance_field(view)).ravel()
        share = STEP / (STEP + self._weights.leader_memory)
        self._pace += share * (view.leader.velocity - self._pace)
        people = view.leader, *view.bystanders
        places = torch.tensor([one.position for one in people]) - torch.tensor(view.robot[:2])
        velocities = torch.tensor([one.velocity for one in people])
        self._people = places + _TIMES[:, None, None] * velocities  # steps x people x 2
        pace = torch.tensor(self._pace, dtype=torch.float32)
        self._leader = places[0] + _TIMES[:, None] * pace
        # While the leader hardly moves, behind them is where the robot is.
        way = pace + 0.2 * places[0] / places[0].norm()
        self._behind = self._leader - GAP * way / (way.norm() + 1e-6)

    def _cost(self, states: Tensor, _actions: Tensor) -> Tensor:
        weights = self._weights
        x, y, yaw, _, w = states[0].permute(2, 1, 0).contiguous()  # each is steps x rollouts
        cos, sin = yaw.cos(), yaw.sin()
        east, north = self._leader[:, :1] - x, self._leader[:, 1:] - y
        gap = torch.hypot(east, north)
        cost = (gap - GAP).abs() + weights.far * (gap - GAP).relu() ** 2
        cost += weights.behind * torch.hypot(self._behind[:, :1] - x, self._behind[:, 1:] - y)
        cost += weights.facing * (1 - (east * cos + north * sin) / (gap + 1e-6))
        cost += weights.turning * w**2
        to_people, to_walls = self._to_people(x, y, cos, sin), self._to_walls(x, y, cos, sin)
        risk = weights.person * (1 - to_people / weights.person_room).relu() ** 2
        risk += weights.wall * (1 - to_walls / weights.wall_room).relu() ** 2
        risk += weights.touch * (torch.minimum(to_people, to_walls) < 0)
        return self._discounts @ cost + self._cautions @ risk

    def _to_people(self, x: Tensor, y: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
        """Return the room between the rectangle and the nearest person."""
        people = torch.nn.functional.pad(self._people, (0, 1), value=1.0)
        ahead = people @ torch.stack([cos, sin, -x * cos - y * sin], 1)
        aside = people @ torch.stack([-sin, cos, x * sin - y * cos], 1)
        ahead.abs_().sub_(HALF_LENGTH).relu_().square_()
        aside.abs_().sub_(HALF_WIDTH).relu_().square_()
        return ahead.add_(aside).amin(1).sqrt() - rules.PERSON_RADIUS

    def _to_walls(self, x: Tensor, y: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
        front, back = (
            self._field.take(CELLS * _cell(x + offset * cos) + _cell(y + offset * sin))
            for offset in (_DISC_OFFSET, -_DISC_OFFSET)
        )
        return torch.minimum(front, back) - _DISC_RADIUS


def _cell(metres: Tensor) -> Tensor:
    return (metres / CELL + CELLS / 2).clamp_(0, CELLS - 1).long()


def _driven(states: Tensor, actions: Tensor) -> Tensor:
    x, y, yaw, v, w = states.unbind(1)
    v = v.add(actions[:, 0], alpha=STEP * rules.MAX_ACCELERATION)
    w = w.add(actions[:, 1], alpha=STEP * rules.MAX_TURN_ACCELERATION)
    v.clamp_(-rules.MAX_SPEED, rules.MAX_SPEED)
    w.clamp_(-rules.MAX_TURN_RATE, rules.MAX_TURN_RATE)
    heading = yaw.add(w, alpha=STEP / 2)
    x, y = x.addcmul(v, heading.cos(), value=STEP), y.addcmul(v, heading.sin(), value=STEP)
    return torch.stack([x, y, yaw.add(w, alpha=STEP), v, w]).T
