"""For pip: the core and the `sitpaa` command, without ROS. colcon uses CMakeLists.txt."""

from pathlib import Path
from xml.etree import ElementTree

from setuptools import find_packages, setup

package = ElementTree.parse(Path(__file__).with_name("package.xml"))

setup(
    name="sitpaa_ros",
    version=package.findtext("version"),
    description=package.findtext("description"),
    license=package.findtext("license"),
    python_requires=">=3.10",
    packages=find_packages(include=["sitpaa_ros*"]),
    package_data={
        "": ["py.typed", "*.onnx", "*.npz", "*.md", "*.yaml", "*.cfg", "*.html", "*.js"],
        "sitpaa_ros": ["definitions/*.msg", "sim/scenarios/*.yaml", "sim/gazebo/*.sdf"],
    },
    entry_points={"console_scripts": ["sitpaa = sitpaa_ros.cli.main:main"]},
    install_requires=[
        "contourpy",  # the walls of a map
        "lz4",  # chunks of a bag that was cut short
        "matplotlib>=3.5",  # pictures of runs and benchmarks
        "numba>=0.55",  # inner loops
        "numpy>=1.21.6",  # the oldest that onnxruntime takes
        "onnxruntime>=1.15",  # runs the shipped networks
        "pillow",  # the image of a map
        "psutil>=5.9",  # the graph's CPU and memory, in the benchmark
        "pyserial>=3.5",
        "pyyaml>=5.4",
        "rosbags>=0.11.7,<0.12",  # bags without ROS
        "scipy>=1.8",
        "sounddevice>=0.4.6",  # the acoustic chain's speaker and microphone
        "soundfile>=0.12",  # .wav recordings
        "soundfile<0.13; python_version < '3.11'",  # later ones fail on Humble's NumPy
        "tabulate>=0.8.9",
        "tqdm>=4.57",
    ],
    extras_require={
        "train": ["onnx", "scikit-learn", "torch>=2.5"],
        "bench": ["pytorch-mppi>=0.9.1", "torch>=2.5"],  # a baseline of `bench crowds`
        "test": ["hypothesis", "pytest", "pytest-rerunfailures", "pytest-xdist"],
        "lint": [
            "import-linter",
            "mypy",
            "ruff",
            "types-psutil",
            "types-pyserial",
            "types-pyyaml",
            "types-tabulate",
            "types-tqdm",
        ],
    },
    # pip's default folder is colcon's too.
    options={"build": {"build_base": "build/pip"}},
)
