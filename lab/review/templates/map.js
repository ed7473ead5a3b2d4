// The map at the page's moment. Drawing is in cells, with y upwards as in the game.
const canvas = $("map");
const pen = canvas.getContext("2d");
const COLOURS = [0, 1].map((side) => getComputedStyle(canvas).getPropertyValue(`--side${side}`));
const UNKNOWN_KIND = { name: "Unknown", radius: 0.5 };
const DEATH_FADES_IN = (scene.playback ? 6 : 25) * LOOPS_A_SECOND;
const CLOSE_UP = 56; // cells across
const CLOSEST = 20;
const LONGEST_GLIDE = 12; // cells; a longer move between two frames is a jump
const [left, bottom, right, top] = scene.bounds;
const WHOLE = { x: (left + right) / 2, y: (bottom + top) / 2, span: Math.max(right - left, top - bottom) };
let view = WHOLE;
let shown = [];

async function unpacked(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).arrayBuffer();
}

async function groundPicture({ shape: [height, width], cells }) {
  const heights = new Uint8Array(await unpacked(cells));
  const levels = [...new Set(heights)].filter(Boolean);
  const lowest = Math.min(...levels), range = Math.max(Math.max(...levels) - lowest, 1);
  const image = new ImageData(width, height);
  heights.forEach((level, cell) => {
    const shade = 32 + 34 * (level - lowest) / range;
    if (level) image.data.set([shade, shade + 6, shade + 14, 255], 4 * cell);
  });
  return createImageBitmap(image);
}

const ground = scene.ground && await groundPicture(scene.ground);
const columns = scene.playback && new Uint16Array(await unpacked(scene.playback.columns));

function frame(index) {
  const { starts, stepsACell, flags, numbers } = scene.playback;
  const units = new Map(), length = starts.at(-1);
  for (let row = starts[index]; row < starts[index + 1]; row++) {
    const [identity, type, x, y, state] = [0, 1, 2, 3, 4].map((column) => columns[column * length + row]);
    const flagged = (flag) => Boolean(state >> 8 & flag);
    units.set(identity, {
      kind: scene.kinds[type] ?? UNKNOWN_KIND, x: x / stepsACell, y: y / stepsACell, health: state & 255,
      number: numbers[identity],
      side: Number(flagged(flags.enemy)), fogged: flagged(flags.fogged), unfinished: flagged(flags.unfinished),
    });
  }
  return units;
}

function playedBack() {
  const { loops } = scene.playback;
  const index = Math.max(lastAtMost(loops, now), 0);
  const units = frame(index);
  const share = Math.max((now - loops[index]) / (loops[index + 1] - loops[index]), 0);
  for (const [identity, next] of frame(index + 1)) {
    const unit = units.get(identity);
    if (!unit || Math.hypot(next.x - unit.x, next.y - unit.y) > LONGEST_GLIDE) continue;
    unit.x += (next.x - unit.x) * share;
    unit.y += (next.y - unit.y) * share;
  }
  return [...units.values()];
}

function standing() {
  return scene.players.flatMap((player, side) => player.structures
    .filter(([from, until]) => from <= now && now < until)
    .map(([, , done, type, x, y]) => ({ kind: scene.kinds[type], x, y, side, health: 100, unfinished: now < done })));
}

function circle(x, y, radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

function drawUnit({ kind, x, y, side, health, fogged, unfinished }, pixel) {
  const radius = Math.max(kind.radius, (kind.army ? 2 : 1.3) * pixel);
  const strength = fogged ? 0.35 : 1;
  pen.fillStyle = pen.strokeStyle = COLOURS[side];
  if (kind.range) {
    pen.globalAlpha = 0.22 * strength;
    circle(x, y, kind.range + kind.radius);
    pen.stroke();
  }
  if (kind.structure) {
    pen.beginPath();
    pen.rect(x - radius + 0.1, y - radius + 0.1, 2 * radius - 0.2, 2 * radius - 0.2);
  } else circle(x, y, radius);
  const hollow = unfinished || kind.flying;
  pen.globalAlpha = strength * (hollow ? 0.15 : kind.army ? 1 : kind.structure ? 0.4 : 0.6);
  pen.fill();
  pen.globalAlpha = strength * (unfinished ? 0.5 : 0.9);
  if (hollow || kind.structure) pen.stroke();
  if (health < 100 && !unfinished && view.span <= CLOSE_UP) {
    pen.fillStyle = health > 50 ? "#6fd99a" : "#ff6b6b";
    pen.fillRect(x - radius, y + radius + pixel, 2 * radius * health / 100, 2 * pixel);
  }
}

function drawDeaths(pixel) {
  scene.players.forEach((player, side) => {
    pen.strokeStyle = COLOURS[side];
    for (const [loop, x, y, value] of player.deaths) {
      const freshness = Math.max(1 - (now - loop) / DEATH_FADES_IN, scene.playback ? 0 : 0.13);
      if (loop > now || !freshness) continue;
      const arm = (2 + Math.sqrt(value) / 8) * pixel;
      pen.globalAlpha = freshness;
      pen.beginPath();
      for (const slope of [arm, -arm]) {
        pen.moveTo(x - arm, y - slope);
        pen.lineTo(x + arm, y + slope);
      }
      pen.stroke();
    }
  });
}

function drawMap() {
  const size = canvas.width = canvas.height = Math.round(canvas.clientWidth * devicePixelRatio);
  const scale = size / view.span, pixel = devicePixelRatio / scale;
  pen.setTransform(scale, 0, 0, -scale, size / 2 - view.x * scale, size / 2 + view.y * scale);
  pen.imageSmoothingEnabled = false;
  pen.lineWidth = 1.2 * pixel;
  pen.fillStyle = "#1a212b";
  if (ground) pen.drawImage(ground, 0, 0); else pen.fillRect(left, bottom, right - left, top - bottom);
  pen.fillStyle = "#4f8f86";
  for (const [x, y] of scene.resources) pen.fillRect(x - 0.8, y - 0.45, 1.6, 0.9);
  shown = [...standing(), ...(scene.playback ? playedBack() : [])];
  shown.sort((one, other) => other.kind.radius - one.kind.radius);
  shown.forEach((unit) => drawUnit(unit, pixel));
  drawDeaths(pixel);
}

function look(x, y, span) {
  view = span >= WHOLE.span ? WHOLE : { x, y, span };
  $("whole").hidden = view === WHOLE;
  drawMap();
}

function pointedAt(event) {
  const share = (offset) => (offset / canvas.clientWidth - 0.5) * view.span;
  return [view.x + share(event.offsetX), view.y - share(event.offsetY)];
}

canvas.addEventListener("wheel", (event) => {
  const [x, y] = pointedAt(event);
  const span = Math.max(view.span * 1.2 ** Math.sign(event.deltaY), CLOSEST), kept = span / view.span;
  if (view === WHOLE && kept >= 1) return;
  event.preventDefault();
  look(x + (view.x - x) * kept, y + (view.y - y) * kept, span);
});
canvas.addEventListener("pointermove", (event) => {
  const [x, y] = pointedAt(event), cells = view.span / canvas.clientWidth;
  if (event.buttons === 1) look(view.x - event.movementX * cells, view.y + event.movementY * cells, view.span);
  const unit = shown.findLast((each) => Math.hypot(each.x - x, each.y - y) <= each.kind.radius + 3 * cells);
  const about = unit ? ` · ${unit.kind.name}${unit.number ? ` #${unit.number}, ${unit.health}%` : ""}` : "";
  $("pointed").textContent = `${x.toFixed(0)}, ${y.toFixed(0)}${about}`;
});
canvas.addEventListener("pointerleave", () => $("pointed").replaceChildren());
$("whole").addEventListener("click", () => look(0, 0, Infinity));
addEventListener("resize", drawMap);
followers.push(drawMap);
