// Six plots that share the page's moment.
const TITLES = {
  supply: "Supply", workers: "Workers", income: "Income a minute",
  army_value: "Army value", bank: "Bank", losses: "Losses",
};
const PLOT = { width: 360, height: 140, left: 32, right: 352, top: 8, bottom: 124 };
const plotX = (loop) => PLOT.left + (PLOT.right - PLOT.left) * loop / Math.max(scene.loops, 1);

function shape(parent, tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  parent.append(made);
  return made;
}

function roundStep(range, count) {
  const power = 10 ** Math.floor(Math.log10(range / count));
  return [1, 2, 5, 10].map((factor) => factor * power).find((step) => step * count >= range);
}

function linesOf(name) {
  const lines = [];
  const mirror = scene.players[0].race === scene.players[1].race;
  scene.players.forEach((player, side) => {
    const { series, professional } = player;
    if (!series[name]) return;
    const at = professional.loop.filter((loop) => loop <= scene.loops);
    const values = professional[name].slice(0, at.length);
    if (!(mirror && side)) lines.push({ at, values, style: mirror ? "median" : `median side${side}` });
    if (name === "supply" && series.supply_cap) {
      const capped = series.supply_cap.map((cap) => Math.min(cap, 200));
      lines.push({ at: scene.at, values: capped, style: `cap side${side}` });
    }
    lines.push({ at: scene.at, values: series[name], style: `side${side}` });
  });
  return lines.reverse();
}

function drawAxes(svg, highest, plotY) {
  for (let value = 0; value <= highest; value += roundStep(highest, 4)) {
    const y = plotY(value);
    shape(svg, "line", { class: "rule", x1: PLOT.left, x2: PLOT.right, y1: y, y2: y });
    const text = value >= 1000 ? `${value / 1000}k` : value;
    shape(svg, "text", { x: PLOT.left - 5, y: y + 3, "text-anchor": "end" }, text);
  }
  const minute = 60 * LOOPS_A_SECOND;
  const step = roundStep(Math.max(scene.loops / minute, 7), 7) * minute;
  for (let loop = 0; loop <= scene.loops; loop += step) {
    shape(svg, "text", { x: plotX(loop), y: PLOT.height - 3, "text-anchor": "middle" }, clock(loop));
  }
}

function plot(name) {
  const readings = scene.players.map((_, side) => element("b", { className: `side${side}` }));
  const heading = element("div", {}, element("span", {}, TITLES[name]), ...readings);
  const figure = element("div", { className: "plot" }, heading);
  const svg = shape(figure, "svg", { viewBox: `0 0 ${PLOT.width} ${PLOT.height}` });
  const lines = linesOf(name);
  const highest = Math.max(10, ...lines.map((line) => Math.max(...line.values)));
  const plotY = (value) => PLOT.bottom - (PLOT.bottom - PLOT.top) * value / highest;
  for (const [start, end] of name === "army_value" || name === "losses" ? scene.fights : []) {
    const width = Math.max(plotX(end) - plotX(start), 1);
    shape(svg, "rect", { x: plotX(start), width, y: PLOT.top, height: PLOT.bottom - PLOT.top });
  }
  drawAxes(svg, highest, plotY);
  for (const { at, values, style } of lines) {
    const points = values.map((value, index) => `${plotX(at[index])},${plotY(value)}`).join(" ");
    shape(svg, "polyline", { class: style, points });
  }
  const cursor = shape(svg, "line", { class: "cursor", y1: PLOT.top, y2: PLOT.bottom });
  scrubs(svg, (share) => (share * PLOT.width - PLOT.left) / (PLOT.right - PLOT.left) * scene.loops);
  followers.push(() => {
    cursor.setAttribute("transform", `translate(${plotX(now)})`);
    scene.players.forEach(({ series }, side) => {
      readings[side].textContent = series[name]?.[lastAtMost(scene.at, now)].toLocaleString("en") ?? "";
    });
  });
  return figure;
}

$("plots").append(...Object.keys(TITLES).map(plot));
