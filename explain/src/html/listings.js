// The graph after each pass, the LLVM IR and the assembly, each line linked to its source.
"use strict";

const byId = (id) => document.getElementById(id);

// Strings become text nodes, so nothing from the program is ever parsed as markup.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function link(made, action) {
  made.classList.add("link");
  made.tabIndex = 0;
  made.onclick = action;
  made.onkeydown = (event) => event.key === "Enter" && action();
  return made;
}

function fill(id, children) {
  const fragment = document.createDocumentFragment();
  children.forEach((child) => fragment.append(child));
  byId(id).replaceChildren(fragment);
}

// Scrolls one pane, and leaves the page where it is.
function reveal(pane, target) {
  if (!target) return;
  const [outer, inner] = [pane.getBoundingClientRect(), target.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) pane.scrollTop += inner.top - outer.top - outer.height / 3;
  if (inner.left < outer.left || inner.left > outer.right - 200) pane.scrollLeft += inner.left - outer.left - 30;
}

const lineKey = (place) => `${place.line} ${place.file}`;

function listedLine(listings, [text, index]) {
  const row = element("div", /^s\d+ = /.test(text) ? "state" : "", text);
  const place = listings.places[index];
  if (!place) return row;
  row.dataset.line = lineKey(place);
  row.title = `${text}\n${place.file}:${place.line}:${place.column}`;
  link(row, () => showPlace(place)).tabIndex = -1;
  return row;
}

// A block lies one layer below the lowest block that leads to it. Back edges do not count.
function drawGraph(listings, { blocks }) {
  const depths = blocks.map(() => 0);
  const layers = [];
  const boxes = blocks.map((block, index) => {
    for (const next of block.successors) if (next > index) depths[next] = Math.max(depths[next], depths[index] + 1);
    const box = element("div", block.loop_depth ? "block loop" : "block", element("b", "", block.heading));
    block.nodes.forEach((node) => box.append(listedLine(listings, node)));
    (layers[depths[index]] ??= element("div", "layer")).append(box);
    return box;
  });
  const svg = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const edges = svg("svg");
  fill("graph", [element("div", "layers", edges, ...layers)]);
  const areas = boxes.map((box) => ({
    x: box.offsetLeft,
    top: box.offsetTop,
    bottom: box.offsetTop + box.offsetHeight,
  }));
  blocks.forEach((block, index) =>
    block.successors.forEach((next, order) => {
      const [from, to, path] = [areas[index], areas[next], svg("path")];
      const [x, lane] = [from.x + 14 + 12 * order, 6 + 4 * (next % 5)];
      const sideways = `V${from.bottom + 8}H${lane}V${to.top - 8}H${to.x + 14}V${to.top}`;
      const down = `V${to.top - 16}L${to.x + 14},${to.top - 5}V${to.top}`;
      path.setAttribute(
        "d",
        `M${x},${from.bottom}${depths[next] === depths[index] + 1 ? down : sideways}m-3,-4l3,4l3,-4`,
      );
      if (next <= index) path.setAttribute("class", "back");
      edges.append(path);
    }),
  );
}

function showListings(compilation) {
  const listings = compilation?.listings;
  byId("listings").hidden = !listings;
  byId("no-listings").hidden = !compilation || !!listings;
  byId("no-listings").textContent =
    `For the graphs, LLVM IR and assembly, run again with --function '${compilation?.function}'.`;
  if (!listings) return;
  const buttons = listings.passes.map((pass) => {
    const button = element("button", "", pass.name);
    button.onclick = () => {
      buttons.forEach((other) => other.classList.toggle("chosen", other === button));
      drawGraph(listings, pass);
      markLine();
    };
    return button;
  });
  fill("passes", buttons);
  for (const id of ["llvm", "assembly"])
    fill(
      id,
      listings[id].map((line) => listedLine(listings, line)),
    );
  // The last graph that still speaks of JavaScript.
  buttons.at(-2)?.click();
}
