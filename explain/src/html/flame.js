// The flame graph. Callers are above their callees, and a box is as wide as its time.

const ROW_HEIGHT = 20;
// A narrower box is left out until its caller is zoomed into.
const NARROWEST_BOX = 0.002;
const KINDS = {
  script: "script",
  "built-in": "built-in",
  operation: "operation",
  "regular-expression": "regular expression",
  collector: "collector",
  compiler: "compiler",
  omitted: "not kept",
};

function flameBox(node, left, width, depth) {
  const { routine, totalMs } = node;
  const time = routine.kind === "compiler" ? `${Math.round(totalMs)} ms` : percent(totalMs);
  const box = element("div", `box ${routine.kind}`, `${routine.name} ${time}`);
  Object.assign(box.style, { left: `${100 * left}%`, width: `${100 * width}%`, top: `${ROW_HEIGHT * depth}px` });
  Object.assign(box.dataset, { routine: routine.key, depth, parent: node.parent.index });
  box.title = box.textContent;
  box.addEventListener("dblclick", () => go({ zoom: node.index }));
  return item(box, node.index, () => pickRoutine(routine, { box: node.index }));
}

function flameBoxes(zoomed) {
  const outer = [];
  for (let node = zoomed; node !== root; node = node.parent) outer.unshift(node);
  const boxes = outer.map((node, depth) => flameBox(node, 0, 1, depth));
  const pending = [{ node: zoomed, left: 0, depth: outer.length }];
  let height = outer.length;
  for (const { node, left, depth } of pending) {
    let start = left;
    for (const child of [...node.children.values()].sort((a, b) => b.totalMs - a.totalMs)) {
      const width = child.totalMs / (zoomed.totalMs || 1);
      if (width < NARROWEST_BOX) break;
      boxes.push(flameBox(child, start, width, depth));
      pending.push({ node: child, left: start, depth: depth + 1 });
      start += width;
      height = depth + 1;
    }
  }
  byId("flame").style.height = `${ROW_HEIGHT * height}px`;
  return boxes;
}

// Up is the caller, down the widest callee, and sideways the next box of the same row.
function neighbourInFlame(pane, current, key) {
  const boxes = itemsOf(pane);
  const row = boxes.filter((box) => box.dataset.depth === current.dataset.depth);
  return {
    ArrowUp: boxes.find((box) => box.dataset.name === current.dataset.parent),
    ArrowDown: boxes.find((box) => box.dataset.parent === current.dataset.name),
    ArrowLeft: row[row.indexOf(current) - 1],
    ArrowRight: row[row.indexOf(current) + 1],
  }[key];
}

function showFlame({ routine }) {
  const zoomed = nodes[Number(state().zoom)] ?? root;
  const picked = nodes[Number(state().box)];
  fill("legend", [], () =>
    Object.entries(KINDS)
      .filter(([kind]) => record.sites.some((site) => site.kind === kind))
      .map(([kind, name]) => element("span", "", element("i", `key ${kind}`), name)),
  );
  fill("zoom", [zoomed.index, picked?.index], () => [
    ...(picked && picked !== zoomed ? [button("Zoom into the picked box", () => go({ zoom: picked.index }))] : []),
    ...(zoomed === root ? [] : [button("Show all", () => go({ zoom: undefined }))]),
  ]);
  fill("flame", [zoomed.index], () => flameBoxes(zoomed));
  mark("flame", (box) => box.routine === routine?.key);
}
