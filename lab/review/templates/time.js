// The one moment that the whole page shows, and everything that moves it.
const $ = (id) => document.getElementById(id);
const scene = JSON.parse($("scene").textContent);
const LOOPS_A_SECOND = 22.4;
const LEAD_IN = 3 * LOOPS_A_SECOND; // a link to a place lands just before what happened there
const KEY_STEP = 5 * LOOPS_A_SECOND;
const followers = [];
let now = 0;
let playing = null;

function clock(loop) {
  const seconds = Math.floor(loop / LOOPS_A_SECOND + 1e-6);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

// Children that are strings become text nodes, so nothing from a game is ever parsed as markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// The index of the last of the ascending values that is at most `limit`, or -1.
function lastAtMost(values, limit) {
  let low = 0, high = values.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (values[middle] <= limit) low = middle + 1; else high = middle;
  }
  return low - 1;
}

function seek(loop) {
  now = Math.min(Math.max(loop, 0), scene.loops);
  $("slider").value = now;
  $("clock").value = clock(now);
  followers.forEach((follow) => follow());
}

function togglePlay() {
  cancelAnimationFrame(playing);
  playing = playing ? null : requestAnimationFrame((time) => advance(time, time));
  if (playing && now >= scene.loops) seek(0);
  $("play").textContent = playing ? "Pause" : "Play";
}

function advance(before, time) {
  seek(now + (time - before) / 1000 * LOOPS_A_SECOND * $("speed").value);
  if (now >= scene.loops) togglePlay();
  else playing = requestAnimationFrame((next) => advance(time, next));
}

// Dragging across `target` seeks; `loopAt` turns a share of its width into a loop.
function scrubs(target, loopAt) {
  const follow = (event) => {
    const box = target.getBoundingClientRect();
    if (event.buttons === 1) seek(loopAt((event.clientX - box.left) / box.width));
  };
  target.addEventListener("pointerdown", follow);
  target.addEventListener("pointermove", follow);
}

$("slider").addEventListener("input", (event) => seek(Number(event.target.value)));
$("play").addEventListener("click", togglePlay);
document.addEventListener("keydown", (event) => {
  if (event.altKey || event.target.matches("select, input:not(#slider), summary")) return;
  if (event.key === " " && !event.target.matches("button")) togglePlay();
  else if (event.key === "ArrowLeft") seek(now - KEY_STEP);
  else if (event.key === "ArrowRight") seek(now + KEY_STEP);
  else return;
  event.preventDefault();
});
