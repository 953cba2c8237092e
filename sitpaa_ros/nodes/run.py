"""Running nodes, alone or several in one process, so that they always stop cleanly."""

import pkgutil
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import sitpaa_ros.one_thread  # noqa: F401

# isort: split
import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions
from rclpy.utilities import remove_ros_args

from sitpaa_ros.errors import InputError
from sitpaa_ros.nodes.base import SitpaaNode

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def create_node(name: str, **options: Any) -> SitpaaNode[Any]:
    """Create a node by its public name: `leg_state` is `nodes.leg_state.LegStateNode`."""
    node_class = pkgutil.resolve_name(
        f"sitpaa_ros.nodes.{name}:{name.title().replace('_', '')}Node"
    )
    node: SitpaaNode[Any] = node_class(**options)
    return node


class Graph:
    """The nodes of this process."""

    def __init__(self, cleanup: ExitStack) -> None:
        self._cleanup = cleanup
        self._executor = SingleThreadedExecutor()
        self.signalled = False
        # Setting a flag is safe to repeat: under `ros2 launch`, Ctrl-C can arrive twice.
        for number in _STOP_SIGNALS:
            signal.signal(number, lambda *_: setattr(self, "signalled", True))

    def add(self, node: SitpaaNode[Any]) -> SitpaaNode[Any]:
        self._cleanup.callback(node.destroy_node)
        self._cleanup.callback(node.stop)
        self._executor.add_node(node)
        return node

    def spin(self, until: Callable[[], bool] = lambda: False) -> None:
        while not self.signalled and not until():
            # A timeout would cost a new timer each time. Every node wakes once a second anyway.
            self._executor.spin_once()


@contextmanager
def graph(arguments: Sequence[str]) -> Iterator[Graph]:
    """Start ROS. However the block ends, each node's `stop` runs while it can still publish."""
    # rclpy's own handlers would shut the context down before a last zero could be sent.
    rclpy.init(args=list(arguments), signal_handler_options=SignalHandlerOptions.NO)
    with ExitStack() as cleanup:
        cleanup.callback(rclpy.try_shutdown)
        yield Graph(cleanup)


def main(names: Sequence[str] = ()) -> int:
    """Run the nodes that are named here, or else on the command line, until a signal."""
    try:
        with graph(sys.argv) as nodes:
            for name in names or remove_ros_args()[1:]:
                nodes.add(create_node(name))
            nodes.spin()
    except (InputError, OSError) as error:
        print(f"sitpaa: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
