"""report.html in a real browser."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

SAMPLES = Path(__file__).parents[1] / "samples"
HOSTILE = "<img src=x onerror=alert(1)><!--<script>&amp;.csv"
# Runs after the page's own script: moves the slider, and reports on each canvas.
PROBE = """<script>
slider.value = 8; slider.dispatchEvent(new Event("input"));
const painted = (c) => c.getContext("2d").getImageData(0, 0, c.width, c.height).data.some(Boolean);
document.body.dataset.painted = [...document.querySelectorAll("canvas")].map(painted).join();
</script>"""


def rendered(report, folder):
    browser = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if not browser:
        pytest.skip("needs Chromium")
    page = folder / "probed.html"
    page.write_text(report.read_text("utf-8").replace("</body>", PROBE + "</body>"), "utf-8")
    flags = ["--headless", "--disable-gpu", "--disable-background-networking", "--no-first-run"]
    flags += ["--disable-component-update", "--disable-sync", "--disable-quic"]
    flags += ["--no-sandbox"] * (os.geteuid() == 0)
    command = [
        browser,
        *flags,
        f"--user-data-dir={folder / 'profile'}",
        "--dump-dom",
        page.as_uri(),
    ]
    return subprocess.check_output(command, stdin=subprocess.DEVNULL, text=True, timeout=120)


def test_it_plays_back_and_keeps_names_as_text(sitpaa, errand, tmp_path):
    ranges = shutil.copy(errand / "ranges.csv", tmp_path / HOSTILE)
    assert sitpaa("replay", ranges, "--out", tmp_path / "out")[0] == 0
    page = rendered(tmp_path / "out/report.html", tmp_path)
    assert "<img" not in page
    assert "&lt;img src=x onerror=alert(1)&gt;&lt;!--&lt;script&gt;&amp;amp;.csv</h1>" in page
    assert "Legs: walking. Follower: following" in page
    assert ">the person is not walking</td>" in page
    assert re.search(r'data-painted="(true,?){5}"', page)


def test_it_draws_radar_and_echoes(sitpaa, tmp_path):
    sitpaa(
        "replay", SAMPLES / "bag_v1", "--config", SAMPLES / "settings_v1.yaml", "--out", tmp_path
    )
    page = rendered(tmp_path / "report.html", tmp_path)
    assert ">Radar height" in page
    assert ">Echoes" in page
    assert "false" not in re.search(r'data-painted="(.*?)"', page)[1]
