"""Starts real node processes in a namespace of their own, and probes them over DDS."""

import subprocess
import sys
import time
import uuid

import rclpy
import yaml
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions


class RosGraph:
    def __init__(self, folder):
        self.namespace = f"/test_{uuid.uuid4().hex[:8]}"
        self.program = ["-m", "sitpaa_ros.nodes.run"]
        self._folder = folder
        self._logs = {}
        self._context = rclpy.Context()
        rclpy.init(args=[], context=self._context, signal_handler_options=SignalHandlerOptions.NO)
        self.probe = rclpy.create_node("probe", namespace=self.namespace, context=self._context)
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.probe)

    def start(self, *nodes, **parameters):
        """Run the nodes in one new process."""
        file = self._folder / f"{len(self._logs)}_{nodes[0]}.yaml"
        file.write_text(
            yaml.safe_dump({"/**": {"ros__parameters": parameters or {"use_sim_time": False}}})
        )
        return self.start_with(file, *nodes)

    def start_with(self, file, *nodes):
        """The same, with a parameter file."""
        arguments = ["--ros-args", "-r", f"__ns:={self.namespace}", "--params-file", str(file)]
        return self.run([sys.executable, *self.program, *nodes, *arguments])

    def run(self, command, **options):
        log = self._folder / f"{len(self._logs)}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                **options,
            )
        self._logs[process] = log
        return process

    def output(self, process):
        return self._logs[process].read_text()

    def listen(self, message_type, topic, qos=100):
        """Return a list that grows with the topic's messages while the probe waits."""
        messages = []
        self.probe.create_subscription(message_type, topic, messages.append, qos)
        return messages

    def call(self, service_type, name, **request):
        client = self.probe.create_client(service_type, name)
        self.wait(client.service_is_ready)
        for _ in range(5):  # a reply is lost if the server has not discovered the client yet
            future = client.call_async(service_type.Request(**request))
            if self._spin(future.done, 4.0):
                return future.result()
        raise AssertionError(f"{name} did not answer")

    def wait(self, condition, timeout=60.0):
        assert self._spin(condition, timeout), "\n".join(map(self.output, self._logs))

    def spin(self, seconds):
        self._spin(lambda: False, seconds)

    def close(self):
        for process in self._logs:
            process.terminate()
        for process in self._logs:
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
        self.probe.destroy_node()
        self._context.try_shutdown()

    def _spin(self, condition, seconds):
        deadline = time.monotonic() + seconds
        while not condition():
            if time.monotonic() > deadline:
                return False
            self._executor.spin_once(timeout_sec=0.02)
        return True
