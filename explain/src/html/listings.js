// The graph after each pass, and the IR and assembly of the back end, each line linked to its source.

function listedLine(listings, [text, index], name) {
  const row = element("div", /^s\d+ = /.test(text) ? "state" : "", text);
  const place = listings.places[index];
  if (!place) return row;
  row.dataset.line = lineKey(place);
  return item(row, name, () => pickPlace(place, { keepsRoutine: true }));
}

// A block lies one layer below the lowest block that leads to it. Back edges do not count.
function layerOfEachBlock(blocks) {
  const layers = blocks.map(() => 0);
  blocks.forEach((block, index) => {
    for (const next of block.successors) if (next > index) layers[next] = Math.max(layers[next], layers[index] + 1);
  });
  return layers;
}

const svg = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);

function graphBoxes(listings, blocks) {
  const rows = [];
  layerOfEachBlock(blocks).forEach((layer, index) => {
    const block = blocks[index];
    const box = element("div", block.loop_depth ? "block loop" : "block", element("b", "", block.heading));
    box.dataset.block = index;
    block.nodes.forEach((node, order) => box.append(listedLine(listings, node, `${index} ${order}`)));
    (rows[layer] ??= element("div", "layer")).append(box);
  });
  const graph = element("div", "layers", svg("svg"));
  for (const row of rows) graph.append(row);
  return [graph];
}

// The boxes must have been laid out.
function drawEdges(blocks) {
  const layers = layerOfEachBlock(blocks);
  const areas = [];
  for (const box of byId("listing").querySelectorAll(".block")) {
    areas[box.dataset.block] = { x: box.offsetLeft, top: box.offsetTop, bottom: box.offsetTop + box.offsetHeight };
  }
  const edges = byId("listing").querySelector("svg");
  blocks.forEach((block, index) =>
    block.successors.forEach((next, order) => {
      const from = areas[index];
      const to = areas[next];
      const lane = 6 + 4 * (next % 5);
      const sideways = `V${from.bottom + 8}H${lane}V${to.top - 8}H${to.x + 14}V${to.top}`;
      const down = `V${to.top - 16}L${to.x + 14},${to.top - 5}V${to.top}`;
      const way = layers[next] === layers[index] + 1 ? down : sideways;
      const path = svg("path");
      path.setAttribute("d", `M${from.x + 14 + 12 * order},${from.bottom}${way}m-3,-4l3,4l3,-4`);
      if (next <= index) path.setAttribute("class", "back");
      edges.append(path);
    }),
  );
}

function stagesOf({ listings, backend }) {
  return [
    ...listings.passes.map(({ name, blocks }) => ({ name, blocks })),
    { name: `${backend} IR`, text: backend === "LLVM" ? listings.llvm : listings.cranelift },
    { name: `${backend} assembly`, text: listings.assembly },
  ];
}

// What the page does have, where it has nothing for the selection.
function otherListings() {
  const row = (other) => {
    const pick = () => pickRoutine(routineOfFunction(other.function_id), { compilation: other.id });
    return item(element("div", "row", `${other.function}: ${compilationLabel(other)}`), other.id, pick);
  };
  const listed = record.compilations.filter((other) => other.listings);
  return listed.length ? [heading("The page has the code of"), ...listed.map(row)] : [];
}

function whyNoListings(compilation) {
  if (!compilation) return "";
  if (compilationsOf.get(compilation.function_id).some((other) => other.listings))
    return "This compilation's code was not kept.";
  return `For this function's code, run again with --html and --function '${compilation.function}'.`;
}

function showCode(selection) {
  const { routine, compilation, place } = selection;
  fill("listing-choice", [routine?.key, compilation?.id], () => compilationChoice(selection));
  if (!compilation?.listings) {
    byId("listing-note").textContent = whyNoListings(compilation);
    fill("stages", [], () => []);
    fill("listing", [], otherListings);
    return;
  }
  const stages = stagesOf(compilation);
  const index = Number(state().stage) in stages ? Number(state().stage) : stages.length - 1;
  const { blocks, text, name } = stages[index];
  fill("stages", [compilation.id, index], () =>
    stages.map((stage, other) => toggle(stage.name, other === index, () => go({ stage: other }))),
  );
  const hasPlaces = text?.some(([, origin]) => origin !== null);
  byId("listing-note").textContent = blocks
    ? `The graph after the pass "${name}".`
    : `${name}, without the points at which samples were taken.${hasPlaces ? "" : " Its lines have no places in the source."}`;
  const isNew = fill("listing", [compilation.id, index], () =>
    blocks
      ? graphBoxes(compilation.listings, blocks)
      : text.map((line, at) => listedLine(compilation.listings, line, at)),
  );
  if (isNew && blocks) drawEdges(blocks);
  const first = mark("listing", ({ line }) => !!place && line === lineKey(place));
  if (!byId("listing").contains(document.activeElement)) reveal(first);
}
