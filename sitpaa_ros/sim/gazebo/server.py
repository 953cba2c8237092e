"""Gazebo's server, stepped on request: a line of JSON in, a line of JSON out.

This is a script for Gazebo's own Python, which need not be ours, so it imports nothing of ours.
"""

import json
import os
import sys
from queue import SimpleQueue
from typing import Any

from gz import transport

# isort: split
from gz import math, sim
from gz.msgs.contacts_pb2 import Contacts
from gz.msgs.laserscan_pb2 import LaserScan
from gz.msgs.odometry_pb2 import Odometry
from gz.msgs.twist_pb2 import Twist

_PHYSICS_STEP, _SCAN_PERIOD = 5, 100  # ms, as in world.sdf


class Server:
    def __init__(self, world: str) -> None:
        self._milliseconds = 0
        self._links: dict[str, Any] = {}
        self._poses: dict[str, Any] = {}
        self._targets: dict[str, list[float]] = {}
        self._fixture = sim.TestFixture(world)
        self._fixture.on_pre_update(self._move_legs)
        self._fixture.on_post_update(self._read_poses)
        self._fixture.finalize()

        self._odometry: SimpleQueue[Any] = SimpleQueue()
        self._scans: SimpleQueue[Any] = SimpleQueue()
        self._touched: set[str] = set()
        self._node = transport.Node()
        self._node.subscribe(Odometry, "/odom", self._odometry.put)
        self._node.subscribe(LaserScan, "/scan", self._scans.put)
        self._node.subscribe(Contacts, "/contacts", self._on_contacts)
        self._commands = self._node.advertise("/cmd_vel", Twist)

    def step(self, t: float, v: float, w: float, legs: dict[str, list[float]]) -> dict[str, Any]:
        """Drive until `t`, by when each leg should have reached its place."""
        # Within one process, DiffDrive has the command when this returns.
        self._commands.publish(Twist(linear={"x": v}, angular={"z": w}))
        start, self._milliseconds, self._targets = self._milliseconds, round(t * 1000), legs
        self._fixture.server().run(True, (self._milliseconds - start) // _PHYSICS_STEP, False)

        odometry = self._present(self._odometry)
        place, turn = odometry.pose.position, odometry.pose.orientation
        yaw = math.Quaterniond(turn.w, turn.x, turn.y, turn.z).yaw()
        return {
            "poses": {name: [at.x(), at.y(), at.yaw()] for name, at in self._poses.items()},
            "odometry": [place.x, place.y, yaw, odometry.twist.linear.x, odometry.twist.angular.z],
            "scan": None if self._milliseconds % _SCAN_PERIOD else self._scan(),
            "touched": sorted(self._touched.copy()),
        }

    def _scan(self) -> list[Any]:
        scan = self._present(self._scans)
        return [scan.angle_min, scan.angle_step, scan.range_min, scan.range_max, list(scan.ranges)]

    def _present(self, messages: SimpleQueue[Any]) -> Any:
        """Sensors run on threads of their own, so wait for the message of this moment."""
        while True:
            stamp = (message := messages.get()).header.stamp
            if round(stamp.sec * 1e3 + stamp.nsec / 1e6) >= self._milliseconds:
                return message

    def _move_legs(self, info: Any, entities: Any) -> None:
        if not self._links:
            world = sim.World(sim.world_entity(entities))
            for name in "robot", *self._targets:
                model = sim.Model(world.model_by_name(entities, name))
                self._links[name] = sim.Link(model.canonical_link(entities))
        left = self._milliseconds / 1000 - (info.sim_time - info.dt).total_seconds()
        for name, target in self._targets.items():
            link = self._links[name]
            pose = link.world_pose(entities)
            velocity = (math.Vector3d(*target) - pose.pos()) / left
            link.set_linear_velocity(entities, pose.rot().rotate_vector_reverse(velocity))
            link.set_angular_velocity(entities, math.Vector3d())

    def _read_poses(self, _info: Any, entities: Any) -> None:
        self._poses = {name: link.world_pose(entities) for name, link in self._links.items()}

    def _on_contacts(self, contacts: Any) -> None:
        for contact in contacts.contact:
            pair = contact.collision1.name, contact.collision2.name
            self._touched |= {name.partition("::")[0] for name in pair} - {"robot"}


def main(world: str, seed: str) -> None:
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Gazebo talks on both
    math.Rand.seed(int(seed))
    server = Server(world)
    for line in sys.stdin:
        print(json.dumps(server.step(**json.loads(line))), file=replies, flush=True)
    os._exit(0)  # Gazebo's threads can wait for the interpreter while it waits for them


if __name__ == "__main__":
    main(*sys.argv[1:])
