// Folds, zooms and searches a fitted tree. The cards come drawn; this only places the unfolded ones.
"use strict";
const one = (selector) => document.querySelector(selector);
const { boxes, direction, depth } = JSON.parse(one("#tree").textContent);
const stage = one(".stage");
const svg = one(".stage svg");
const [MARGIN, GAP, BEND, STUB] = [24, 12, 52, 7];
const [SMALL_TREE, READABLE] = [30, 0.72];
const plain = (markup) => Object.assign(document.createElement("textarea"), { innerHTML: markup }).value;

boxes.forEach((box, id) => {
  Object.assign(box, { id, open: false, children: [], parent: boxes[box.parent] });
  box.depth = box.parent ? box.parent.depth + 1 : 0;
  box.parent?.children.push(box);
});
let isDown = direction !== "right";
let shown = [];
let current = boxes.findLast((box) => box.lit);
let matches = [];
let zoom = 1;
let size = [0, 0];

// As in the still picture, "along" runs from the root to the leaves. A shape is [markup, width, height].
const along = (shape) => shape[isDown ? 2 : 1];
const across = (shape) => shape[isDown ? 1 : 2];
const point = (sideways, forwards) => (isDown ? [sideways, forwards] : [forwards, sideways]);
const unfolded = (box) => (box.open ? box.children : []);
const total = (list, amount) => list.reduce((sum, item) => sum + amount(item), 0);

// Each subtree keeps a lane of its own, so that folding one never rearranges another.
function layOut() {
  shown = [boxes[0]];
  for (const box of shown) for (const child of unfolded(box)) shown.push(child);
  const levels = [];
  for (const box of shown.toReversed()) {
    box.needed = total(unfolded(box), (child) => child.lane);
    box.lane = Math.max(box.needed, Math.max(across(box.card), across(box.label)) + GAP);
    const level = (levels[box.depth] ??= { label: 0, card: 0 });
    level.label = Math.max(level.label, along(box.label) + STUB);
    level.card = Math.max(level.card, along(box.card));
  }
  let end = MARGIN - BEND;
  for (const level of levels) {
    Object.assign(level, { turn: end, front: end + BEND + level.label });
    end = level.front + level.card;
  }
  boxes[0].side = MARGIN;
  for (const box of shown) {
    let side = box.side + (box.lane - box.needed) / 2;
    for (const child of unfolded(box)) [child.side, side] = [side, side + child.lane];
    box.level = levels[box.depth];
  }
  for (const box of shown.toReversed()) {
    const below = unfolded(box);
    const half = (Math.max(across(box.card), across(box.label)) + GAP) / 2;
    const middle = below.length ? (below[0].middle + below.at(-1).middle) / 2 : box.side + box.lane / 2;
    box.middle = Math.min(Math.max(middle, box.side + half), box.side + box.lane - half);
    const breadth = total(below, (child) => child.thickness);
    const squeeze = Math.min(1, (across(box.card) - 20) / breadth);
    let side = -breadth / 2;
    for (const child of below) {
      child.start = box.middle + squeeze * (side + child.thickness / 2);
      side += child.thickness;
    }
  }
  size = point(boxes[0].lane + 2 * MARGIN, end + MARGIN);
}

function edgeMarkup(box, isOnPath) {
  const { start, middle, parent, label, level } = box;
  const half = level.turn + BEND / 2;
  const path = `M${point(start, parent.level.front + along(parent.card))}L${point(start, level.turn)}
    C${point(start, half)} ${point(middle, half)} ${point(middle, level.turn + BEND)}L${point(middle, level.front)}`;
  const corner = point(middle - across(label) / 2, level.front - STUB - along(label));
  return `<g class="edge${isOnPath ? " on-path" : ""}${box.number ? "" : " empty"}" data-id="${box.id}">
    <path d="${path}" stroke-width="${box.thickness}"/><g transform="translate(${corner})">${label[0]}</g></g>`;
}

function nodeMarkup(box, isMatch) {
  const [markup, width, height] = box.card;
  const toggle = `<g class="toggle" transform="translate(${point(across(box.card) / 2, along(box.card) + 4)})">
    <circle r="9"/><path d="M-4.5 0H4.5${box.open ? "" : "M0 -4.5V4.5"}"/></g>`;
  return `<g class="node${box === current ? " current" : ""}${isMatch ? " match" : ""}" data-id="${box.id}"
    role="treeitem" aria-level="${box.depth + 1}" aria-label="${box.condition} ${box.description}"
    tabindex="${box === (current ?? boxes[0]) ? 0 : -1}" ${box.children.length ? `aria-expanded="${box.open}"` : ""}
    transform="translate(${point(box.middle - across(box.card) / 2, box.level.front)})">
    <rect class="halo" x="-5" y="-5" width="${width + 10}" height="${height + 10}" rx="12"/>
    ${markup}${box.children.length ? toggle : ""}</g>`;
}

function pathTo(box) {
  const path = [];
  for (; box; box = box.parent) path.push(box);
  return path.reverse();
}

const elementOf = (box) => svg.querySelector(`.node[data-id="${box.id}"]`);

// `anchor` stays where it is on the screen, as far as scrolling allows.
function draw(anchor) {
  const hadFocus = svg.contains(document.activeElement);
  const before = anchor && elementOf(anchor)?.getBoundingClientRect();
  current = pathTo(current).find((box) => !box.open) ?? current;
  layOut();
  const [path, found] = [new Set(pathTo(current)), new Set(matches)];
  const edges = shown.slice(1).sort((first, second) => path.has(first) - path.has(second));
  svg.innerHTML = edges.map((box) => edgeMarkup(box, path.has(box))).join("")
    + shown.map((box) => nodeMarkup(box, found.has(box))).join("");
  svg.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
  resize();
  const after = before && elementOf(anchor)?.getBoundingClientRect();
  if (after) stage.scrollBy(after.left - before.left, after.top - before.top);
  if (hadFocus) elementOf(current ?? boxes[0]).focus({ preventScroll: true });
  if (!current) return;
  const conditions = pathTo(current).slice(1).map((box) => box.condition);
  one("#path").innerHTML = `<strong>${current.description}</strong>\n${conditions.join("  ›  ")}`;
}

function resize() {
  svg.setAttribute("width", size[0] * zoom);
  svg.setAttribute("height", size[1] * zoom);
}

function zoomTo(wanted, x, y) {
  const [frame, before] = [stage, svg].map((part) => part.getBoundingClientRect());
  [x, y] = [x ?? frame.left + frame.width / 2, y ?? frame.top + frame.height / 2];
  const change = Math.min(Math.max(wanted, Math.min(0.2, fitting())), 4) / zoom;
  zoom *= change;
  resize();
  const after = svg.getBoundingClientRect();
  stage.scrollBy(after.left + (x - before.left) * change - x, after.top + (y - before.top) * change - y);
}

const fitting = () => Math.min(1.2, (stage.offsetWidth - 2) / size[0], (stage.offsetHeight - 2) / size[1]);

function show(box, where = "nearest") {
  current = box;
  for (const above of pathTo(box.parent)) above.open = true;
  draw(box);
  elementOf(box).scrollIntoView({ block: where, inline: where });
}

function toggle(box) {
  box.open = !box.open && box.children.length > 0;
  current = box;
  draw(box);
}

function showMatch(at) {
  const output = one("#matches");
  output.textContent = one("#search").value.trim() && output.dataset.none;
  if (!matches.length) return draw(current ?? boxes[0]);
  at = (at + matches.length) % matches.length;
  output.textContent = output.dataset.words.replace("{0}", at + 1).replace("{1}", matches.length);
  show(matches[at], "center");
}

function search() {
  const query = one("#search").value.trim().toLowerCase();
  const holding = (field) => boxes.filter((box) => field(box).includes(query));
  for (const box of boxes) {
    box.own ??= plain(`${box.title}\n${box.edge}`).toLowerCase();
    box.whole ??= plain(box.condition).toLowerCase();
  }
  if (/^#\d+$/.test(query)) matches = boxes.filter((box) => `#${box.number}` === query);
  else matches = query ? holding((box) => box.own) : [];
  // An attribute's name alone finds its tests, and with a sign or a value it finds their branches.
  if (query && !matches.length) matches = holding((box) => box.whole);
  showMatch(0);
}

// A small tree whole; a large one from its heaviest nodes, while it can still be read in the window.
function unfoldAtFirst(downwards) {
  isDown = downwards;
  const deepest = depth ?? (boxes.length <= SMALL_TREE ? Infinity : 1);
  for (const box of boxes) box.open = box.children.length > 0 && (box.depth < deepest || box.lit);
  layOut();
  const tried = new Set();
  while (depth === null && tried.size < SMALL_TREE) {
    const folded = shown.filter((box) => box.children.length && !box.open && !tried.has(box));
    const [heaviest] = folded.sort((first, second) => second.weight - first.weight);
    if (!heaviest) break;
    tried.add(heaviest);
    heaviest.open = true;
    layOut();
    heaviest.open = fitting() >= READABLE || shown.length <= 7;
    layOut();
  }
  return shown.length * Math.min(fitting(), READABLE);
}

function begin() {
  unfoldAtFirst(direction ? direction === "down" : unfoldAtFirst(true) >= 0.85 * unfoldAtFirst(false));
  draw();
  zoomTo(Math.max(fitting(), READABLE));
  elementOf(current ?? boxes[0]).scrollIntoView({ block: "center", inline: "center" });
}

one("#search").oninput = search;
one("#search").onkeydown = (event) => {
  if (event.key === "Enter") showMatch(matches.indexOf(current) + (event.shiftKey ? -1 : 1));
};
one("#zoom-in").onclick = () => zoomTo(zoom * 1.25);
one("#zoom-out").onclick = () => zoomTo(zoom / 1.25);
one("#fit").onclick = () => zoomTo(fitting());
one("#unfold").onclick = () => {
  for (const box of shown) box.open = box.children.length > 0;
  draw(current ?? boxes[0]);
};
one("#fold").onclick = () => {
  for (const box of boxes) box.open &&= box.depth < shown.at(-1).depth - 1;
  draw(boxes[0]);
};
one("#turn").onclick = () => {
  isDown = !isDown;
  draw();
  elementOf(current ?? boxes[0]).scrollIntoView({ block: "center", inline: "center" });
};

svg.onclick = (event) => {
  const box = boxes[event.target.closest("[data-id]")?.dataset.id];
  if (box && event.target.closest(".toggle")) toggle(box);
  else if (box) show(box);
};
svg.onkeydown = (event) => {
  const box = current ?? boxes[0];
  const level = shown.filter((other) => other.depth === box.depth);
  const [back, forth, before, after] = isDown ? ["Up", "Down", "Left", "Right"] : ["Left", "Right", "Up", "Down"];
  const moves = {
    [`Arrow${back}`]: box.parent,
    [`Arrow${forth}`]: box.children[0],
    [`Arrow${before}`]: level[level.indexOf(box) - 1],
    [`Arrow${after}`]: level[level.indexOf(box) + 1],
    Home: boxes[0],
  };
  if (event.key in moves) show(moves[event.key] ?? box);
  else if (["Enter", " "].includes(event.key)) toggle(box);
  else return;
  event.preventDefault();
};
addEventListener("keydown", (event) => {
  const control = { "/": "#search", "+": "#zoom-in", "=": "#zoom-in", "-": "#zoom-out", 0: "#fit" }[event.key];
  if (!control || event.target.matches("input") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  one(control)[control === "#search" ? "focus" : "click"]();
});
// A pinch on a touchpad arrives as the wheel with Ctrl held.
stage.addEventListener("wheel", (event) => {
  if (!event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  zoomTo(zoom * Math.exp(-Math.max(-25, Math.min(25, event.deltaY)) / 100), event.clientX, event.clientY);
}, { passive: false });
svg.onpointermove = (event) => {
  if (event.pointerType === "mouse" && event.buttons === 1) stage.scrollBy(-event.movementX, -event.movementY);
};

one(".toolbar").hidden = one("footer").hidden = false;
svg.setAttribute("role", "tree");
begin();
