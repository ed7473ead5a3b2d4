// The armies, the decisions and the links, and the moment at which the page opens.
const LATEST_DECISIONS = 4;
const LISTED_DECISIONS = 1500;
const decisionLoops = scene.decisions.map(([loop]) => loop);

function showArmies() {
  $("armies").replaceChildren(...scene.players.map((player, side) => {
    const counts = new Map();
    for (const [from, until, type] of player.army) {
      const { name } = scene.kinds[type];
      if (from <= now && now < until) counts.set(name, (counts.get(name) ?? 0) + 1);
    }
    const army = [...counts].sort((one, other) => other[1] - one[1]).map(([name, count]) => `${count}\u00a0${name}`);
    const none = player.fogged ? "no army seen" : "no army";
    return element("p", { className: `side${side}` }, element("b", {}, player.name), " ", army.join(", ") || none);
  }));
}

function timeLink(loop) {
  const link = element("a", { className: "time", href: `#t=${loop}` }, clock(loop));
  link.dataset.loop = loop;
  return link;
}

function showLatestDecisions() {
  const end = lastAtMost(decisionLoops, now) + 1;
  const latest = scene.decisions.slice(0, end).filter(chosen).slice(-LATEST_DECISIONS).reverse();
  $("latest").replaceChildren(...latest.map(([loop, topic, text, reason]) => element(
    "p", { title: reason }, timeLink(loop), ` ${topic} · ${text} `, element("span", { className: "dim" }, reason),
  )));
}

// Estimates come every second of a fight, so they are listed only when asked for.
function chosen([, topic, text, reason]) {
  const wanted = $("topic").value, search = $("search").value.toLowerCase();
  return (wanted ? topic === wanted : topic !== "fight")
    && (!search || `${text} ${reason}`.toLowerCase().includes(search));
}

function listDecisions() {
  const matching = scene.decisions.filter(chosen);
  const first = matching.length > LISTED_DECISIONS ? Math.max(matching.findLastIndex(([loop]) => loop <= now), 0) : 0;
  const listed = matching.slice(first, first + LISTED_DECISIONS);
  const rows = listed.map(([loop, topic, text, reason]) => element(
    "tr", { className: topic === "error" ? topic : "" }, element("td", {}, timeLink(loop)),
    element("td", { className: "dim" }, topic), element("td", {}, text), element("td", { className: "dim" }, reason),
  ));
  const more = `${listed.length} of ${matching.length}, from the time shown when this filter was set`;
  $("log").replaceChildren(...listed.length < matching.length ? [element("caption", {}, more)] : [], ...rows);
  showLatestDecisions();
}

if (scene.decisions.length) {
  const topics = [...new Set(scene.decisions.map(([, topic]) => topic))].sort();
  $("topic").append(new Option("all but estimates", ""), ...topics.map((topic) => new Option(topic)));
  $("topic").addEventListener("input", listDecisions);
  $("search").addEventListener("input", listDecisions);
  followers.push(showLatestDecisions);
  listDecisions();
}

for (const tanks of document.querySelectorAll(".tanks")) {
  const since = Number(tanks.dataset.since), cursor = tanks.querySelector(".now");
  scrubs(tanks, (share) => since + share * (scene.loops - since));
  followers.push(() => { cursor.style.left = `${100 * Math.max(now - since, 0) / (scene.loops - since)}%`; });
}

for (const [start, end] of scene.fights) {
  const style = `left:${100 * start / scene.loops}%;width:${100 * (end - start) / scene.loops}%`;
  $("marks").append(element("i", { style }));
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a.time");
  if (!link) return;
  const { loop, x, y } = link.dataset;
  event.preventDefault();
  history.replaceState(null, "", link.hash);
  if (x) look(Number(x), Number(y), CLOSE_UP);
  seek(Number(loop) - (x && scene.playback ? LEAD_IN : 0));
  $("view").scrollIntoView({ block: "nearest", behavior: "smooth" });
});

followers.push(showArmies);
const linked = /^#t=(\d+)$/.exec(location.hash)?.[1];
seek(Number(linked ?? document.querySelector("#verdict .time")?.dataset.loop ?? scene.loops));
document.body.dataset.ready = "yes";
