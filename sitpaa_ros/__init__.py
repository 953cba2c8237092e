"""A robot that follows a person without a camera."""

# Lets a source checkout find `sitpaa_ros.msg`, which colcon generates elsewhere.
# Keep nothing else here: newer message generators overwrite this file.
from pkgutil import extend_path

__path__ = extend_path(__path__, __name__)
