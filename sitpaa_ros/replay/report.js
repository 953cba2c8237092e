"use strict";
const chapters = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const [BLUE, GREEN, ORANGE, PURPLE, RED, GREY] = ["#4c8be2", "#2fa35a", "#f0a020", "#a266d9", "#d32f2f", "#b4bcc6"];
const PALETTE = [BLUE, ORANGE, GREEN, PURPLE, "#16a5a5", "#c9629b", "#8a7a3a"];
const COLOURS = {
  unknown: GREY, stopped: BLUE, walking: GREEN, lingering: ORANGE, sit_stand: PURPLE,
  disabled: GREY, holding: RED, parked: BLUE, following: GREEN, approaching: "#9bd6ae",
  standing: GREEN, sitting: BLUE, lying: ORANGE, fall: RED,
};
let series, start, end, timer;

// Text only ever enters the page through textContent, so a file name cannot become markup.
function add(parent, tag, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
}

function surface(canvas, height) {
  const width = canvas.clientWidth, pen = canvas.getContext("2d");
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  pen.scale(devicePixelRatio, devicePixelRatio);
  return [pen, width];
}

function extent(values) {
  const known = values.filter((value) => value != null);
  return known.length ? [known.reduce((a, b) => Math.min(a, b)), known.reduce((a, b) => Math.max(a, b))] : [0, 1];
}

function chart(title, legend, height) {
  const heading = add(byId("charts"), "h2", title);
  for (const [name, colour] of legend) {
    const key = add(heading, "span");
    add(key, "i").style.background = colour;
    key.append(name);
  }
  const frame = add(byId("charts"), "div", "", "chart");
  const [pen, width] = surface(add(frame, "canvas"), height);
  add(frame, "div", "", "cursor");
  frame.onclick = (click) => seek(start + (click.clientX - frame.getBoundingClientRect().left) / width * (end - start));
  return [pen, (t) => (t - start) / (end - start) * width];
}

function timeline(title, times, names, lanes = names.map(() => 0)) {
  const distinct = [...new Set(names)].filter(Boolean);
  if (!distinct.length) return;
  const colours = new Map(distinct.map((name, i) => [name, COLOURS[name] ?? PALETTE[i % PALETTE.length]]));
  const [pen, x] = chart(title, colours, 26);
  const rows = Math.min(new Set(lanes).size, 3), step = (end - start) / times.length * rows;
  names.forEach((name, i) => {
    pen.fillStyle = colours.get(name) ?? "transparent";
    pen.fillRect(x(times[i]), (lanes[i] ?? 0) % rows * 26 / rows, x(start + step) + 1, 26 / rows);
  });
}

function plot(title, lines) {
  const named = Object.entries(lines).slice(0, PALETTE.length);
  if (!named.length) return;
  const [pen, x] = chart(title, named.map(([name], i) => [name, PALETTE[i]]), 110);
  const [low, high] = extent(named.flatMap(([, [, values]]) => values));
  const y = (value) => 100 - (value - low) / (high - low || 1) * 90;
  named.forEach(([, [times, values]], line) => {
    pen.fillStyle = PALETTE[line];
    values.forEach((value, i) => value != null && pen.fillRect(x(times[i]) - 1, y(value) - 1, 2, 2));
  });
  pen.fillStyle = "#1c2430";
  pen.fillText(high.toFixed(2), 3, 11);
  pen.fillText(low.toFixed(2), 3, 107);
}

function echoMap(echo) {
  const [pen, x] = chart("Echoes: near at the bottom, darker is louder", [], 140);
  const [low, high] = extent(echo.profile.flat()), width = x(start + (end - start) / echo.t.length) + 1;
  echo.profile.forEach((profile, i) => profile.forEach((level, bin) => {
    pen.fillStyle = `hsl(215 60% ${97 - 85 * (level - low) / (high - low || 1)}%)`;
    pen.fillRect(x(echo.t[i]), 140 * (1 - (bin + 1) / profile.length), width, 140 / profile.length + 1);
  }));
}

function grouped(times, entriesAt) {
  const lines = {};
  times.forEach((t, i) => entriesAt(i).forEach(([name, value]) => {
    const [lineTimes, values] = (lines[name] ??= [[], []]);
    lineTimes.push(t);
    values.push(value);
  }));
  return lines;
}

function drawCharts() {
  const { legs, command, ranges, radar, echo, profile, "radar posture": seen, "acoustic posture": heard } = series;
  const columns = (from, keys) => Object.fromEntries(keys.map((key) => [key, [from.t, from[key]]]));
  byId("charts").replaceChildren();
  if (legs) timeline("Legs", legs.t, legs.state);
  if (command) timeline("Follower", command.t, command.mode);
  if (seen) timeline("Posture by radar", seen.t, seen.posture.map((name, i) => (seen.fall[i] ? "fall" : name)), seen.id);
  if (heard) timeline("Posture by sound", heard.t, heard.posture.map((name, i) => heard.seated_posture[i] || name));
  if (legs) plot("Ranges, m", columns(legs, ["left_a", "left_b", "right_a", "right_b"]));
  else if (ranges) plot("Ranges, m", grouped(ranges.t, (i) => Object.entries(ranges.ranges[i])));
  if (command) plot("Command, m/s and rad/s", columns(command, ["v", "w"]));
  if (radar) plot("Radar height, m", grouped(radar.t, (i) => radar.spots[i].map((spot) => [`spot ${spot.id % PALETTE.length}`, spot.z])));
  if (echo) plot("First echo, m", columns(echo, ["range"]));
  if (profile) echoMap(profile);
}

function indexAt(times, t) {
  const after = times.findIndex((time) => time > t);
  return Math.max((after < 0 ? times.length : after) - 1, 0);
}

function drawMap(t) {
  const { legs, command, radar } = series, spots = radar?.spots.flat() ?? [];
  const [left, right] = extent([0, ...(legs?.x ?? []), ...(legs?.robot_x ?? []), ...spots.map((spot) => spot.x)].slice(legs ? 1 : 0));
  const [bottom, top] = extent([0, ...(legs?.y ?? []), ...(legs?.robot_y ?? []), ...spots.map((spot) => spot.y)].slice(legs ? 1 : 0));
  const [pen, size] = surface(byId("map"), byId("map").clientWidth);
  const span = Math.max(right - left, top - bottom) + 2, scale = size / span;
  const place = (x, y) => [size / 2 + (x - (left + right) / 2) * scale, size / 2 - (y - (bottom + top) / 2) * scale];
  const disc = (x, y, radius, colour) => {
    pen.fillStyle = colour;
    pen.beginPath();
    if (x != null) pen.arc(...place(x, y), Math.max(radius * scale, 1), 0, 2 * Math.PI);
    pen.fill();
  };
  pen.fillStyle = "#e3e7ec";
  for (let metres = -Math.ceil(span); span < 100 && metres < span; metres++) {
    const [x, y] = place(Math.round(left) + metres, Math.round(bottom) + metres);
    pen.fillRect(x, 0, 1, size);
    pen.fillRect(0, y, size, 1);
  }
  for (const spot of radar?.spots[indexAt(radar.t, t)] ?? []) disc(spot.x, spot.y, 0.3, "#16a5a555");
  byId("now").textContent = "";
  if (!legs) return;
  const now = indexAt(legs.t, t), [x, y, yaw] = [legs.robot_x[now], legs.robot_y[now], legs.robot_yaw[now]];
  legs.t.forEach((_, i) => {
    disc(legs.robot_x[i], legs.robot_y[i], 0.015, i <= now ? "#1c2430" : "#1c243040");
    disc(legs.x[i], legs.y[i], 0.02, COLOURS[legs.state[i]] + (i <= now ? "" : "60"));
  });
  disc(x, y, 0.25, "#1c2430");
  if (x != null) disc(x + 0.16 * Math.cos(yaw), y + 0.16 * Math.sin(yaw), 0.06, "#fff");
  disc(legs.x[now], legs.y[now], 0.16, COLOURS[legs.state[now]]);
  byId("now").textContent = `Legs: ${legs.state[now]}. Follower: ${command.mode[now]} (${command.reason[now]}), ${command.v[now].toFixed(2)} m/s.`;
}

const shown = (t) => `${(start > 1e6 ? t - start : t).toFixed(1)} s`; // a bag's times count from 1970

function seek(t) {
  byId("slider").value = t;
  byId("clock").value = shown(t);
  for (const cursor of document.querySelectorAll(".cursor")) cursor.style.left = `${(t - start) / (end - start) * 100}%`;
  if (!byId("above").hidden) drawMap(t);
}

function show(chapter) {
  series = chapter.series;
  [start, end] = extent(Object.values(series).flatMap((columns) => columns.t));
  end = Math.max(end, start + 0.1);
  Object.assign(byId("slider"), { min: start, max: end });
  byId("name").textContent = chapter.name;
  byId("above").hidden = !(series.legs || series.radar);
  byId("summary").replaceChildren();
  for (const line of chapter.summary) add(byId("summary"), "li", line);
  byId("events-title").textContent = chapter.eventsLeftOut ? `Events; ${chapter.eventsLeftOut} later ones are only in the CSV files` : "Events";
  byId("events").replaceChildren();
  for (const [t, ...cells] of chapter.events) {
    const row = add(byId("events"), "tr", "", cells[0] === "fall" ? "fall" : "");
    for (const cell of [shown(t), ...cells]) add(row, "td", cell);
    row.onclick = () => seek(t);
  }
  drawCharts();
  seek(start);
}

function togglePlay() {
  timer = timer ? clearInterval(timer) : setInterval(() => seek(+byId("slider").value >= end - 1e-3 ? start : Math.min(+byId("slider").value + 0.1, end)), 100);
  byId("play").textContent = timer ? "Pause" : "Play";
}

for (const chapter of chapters) add(byId("chapter"), "option", chapter.name);
byId("chapter").hidden = chapters.length < 2;
byId("chapter").onchange = () => show(chapters[byId("chapter").selectedIndex]);
byId("slider").oninput = () => seek(+byId("slider").value);
byId("play").onclick = togglePlay;
window.onresize = () => { drawCharts(); seek(+byId("slider").value); };
show(chapters[0]);
