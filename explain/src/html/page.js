// The findings, the timeline, the list of functions, the annotated source and the inlining tree.

const [record, sources] = JSON.parse(byId("data").textContent);
// Only this much is in the document at once, which keeps a large program quick.
const MAX_FUNCTIONS = 300,
  LINES_AROUND = 250,
  MAX_COLUMNS = 240,
  MAX_FINDINGS = 3,
  MAX_PATHS = 12,
  MAX_NOTES = 4;
const ESCAPES = {
  passed: "passed to a call",
  stored: "stored",
  returned: "returned",
  merged: "needed in a loop or join",
  used: "needed",
};

const functions = new Map(record.functions.map((entry) => [entry.id, entry]));
const chosen = { function: null, compilation: null, place: null };
const share = (ms) => (100 * ms) / (record.time_ms || 1);
const percent = (ms) => `${share(ms).toFixed(1)}%`;
const size = (bytes) => (bytes < 1e6 ? `${Math.round(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const dim = (text) => element("span", "dim", text);
const ownFrames = (path) => path.frames.slice(0, path.frames.findIndex((frame) => frame.tier !== "inlined") + 1);
const callStyle = (call) =>
  call.verdict === "inlined" ? "good" : call.obstacle === "absent" ? "dim" : call.obstacle ? "bad" : "";
const totalTime = (entry) => entry.time_ms + entry.inlined_ms;
record.functions.sort((a, b) => totalTime(b) - totalTime(a));

function heated(made, ms) {
  made.classList.add("heat");
  made.style.setProperty("--share", `${share(ms)}%`);
  return made;
}

// The time of each line, with that of the calls inlined there.
const lineTimes = new Map();
for (const path of record.paths) {
  for (const key of new Set(ownFrames(path).map(lineKey))) lineTimes.set(key, (lineTimes.get(key) ?? 0) + path.time_ms);
}

function showFinding(finding) {
  const isThere = (site) => lineKey(site) === lineKey(finding);
  const path = record.paths.find((path) => isThere(path.frames[0]));
  const deopt = finding.kind === "deoptimization" && record.deopts.find(isThere);
  const id = deopt ? deopt.function_id : path && ownFrames(path).at(-1).function_id;
  chooseFunction(functions.get(id) ?? chosen.function, undefined, finding);
}

function showFindings() {
  const card = (finding) =>
    link(
      element(
        "div",
        "panel",
        element("b", "", `${percent(finding.cost_ms)} · ${finding.title}`),
        dim(`${finding.file}:${finding.line}:${finding.column}`),
        element("code", "", finding.excerpt),
        ...finding.details.slice(0, 3).map(dim),
        element("p", "", finding.advice),
      ),
      () => showFinding(finding),
    );
  fill(
    "findings",
    record.findings.length
      ? record.findings.slice(0, MAX_FINDINGS).map(card)
      : [dim("No finding costs 1% of the time.")],
  );
}

function showTimeline() {
  const times = [
    ...record.compilations.map((c) => c.installed_ms ?? c.started_ms),
    ...record.deopts.map((d) => d.at_ms),
  ];
  const end = 1.05 * times.reduce((a, b) => Math.max(a, b), 1);
  const at = (made, ms, title = "") => {
    made.style.left = `${(100 * ms) / end}%`;
    made.title = title;
    return made;
  };
  const bars = record.compilations.map((compilation, index) => {
    const bar = at(
      element("div", "compiled"),
      compilation.started_ms,
      `compilation ${compilation.id}: ${compilation.function}`,
    );
    const durationMs = (compilation.installed_ms ?? compilation.started_ms) - compilation.started_ms;
    bar.style.width = `${(100 * durationMs) / end}%`;
    bar.style.top = `${8 * (index % 4)}px`;
    return link(bar, () => chooseFunction(functions.get(compilation.function_id), compilation.id));
  });
  const exits = record.deopts.map((deopt) =>
    link(at(element("div", "thrown"), deopt.at_ms, `${deopt.function}: ${deopt.reason}`), () =>
      chooseFunction(functions.get(deopt.function_id), deopt.compilation, deopt),
    ),
  );
  [...bars, ...exits].forEach((mark) => (mark.tabIndex = -1));
  const ticks = [0, 1, 2, 3, 4].map((step) => at(dim(`${Math.round((step * end) / 5)} ms`), (step * end) / 5));
  fill("timeline", [...bars, ...exits, ...ticks]);
}

function showFunctions() {
  const wanted = byId("filter").value.toLowerCase();
  const matches = record.functions.filter((entry) => entry.name.toLowerCase().includes(wanted));
  const rows = matches.slice(0, MAX_FUNCTIONS).map((entry) => {
    const time = totalTime(entry);
    const row = element(
      "div",
      entry === chosen.function ? "row chosen" : "row",
      element("span", "share", percent(time)),
      element("span", "name", entry.name),
      dim(entry.tier),
    );
    const shares = `${percent(entry.time_ms)} in its own frames, ${percent(entry.inlined_ms)} inlined into others`;
    row.title = `${entry.name}\n${entry.file}:${entry.line}\n${shares}`;
    return link(heated(row, time), () => chooseFunction(entry));
  });
  if (matches.length > rows.length)
    rows.push(element("div", "row dim", `${matches.length - rows.length} more: use the filter`));
  fill("functions", rows);
}

// What the chosen compilation decided, as [place, style, a few words, the reason].
function decisions() {
  const { calls = [], allocations = [], megamorphic = [], choices = [] } = chosen.compilation ?? {};
  const escapes = (made) => made.escapes.map((escape) => `${ESCAPES[escape.kind]} at line ${escape.line}`).join(", ");
  const frequency = (call) => `frequency ${call.frequency?.toFixed(call.frequency < 100 ? 2 : 0) ?? "unknown"}`;
  return {
    Calls: calls.map((call) => [
      call,
      callStyle(call),
      `${call.callee} ${call.verdict}`,
      `${frequency(call)} · ${call.reason}`,
    ]),
    Allocations: allocations.map((made) => [
      made,
      made.removed ? "good" : "bad",
      `${made.what} ${made.removed ? "removed" : "kept"}`,
      escapes(made),
    ]),
    "Megamorphic sites": megamorphic.map((site) => [site, "bad", `megamorphic ${site.access}`, site.shapes.join(", ")]),
    "Chains and awaits": choices.map((choice) => [
      choice,
      ["chain-fused", "await-goes-on"].includes(choice.kind) ? "good" : "bad",
      choice.kind.replaceAll("-", " "),
      choice.reason,
    ]),
    Deoptimizations: record.deopts
      .filter((deopt) => deopt.function_id === chosen.function?.id)
      .map((deopt) => [deopt, "bad", `compilation ${deopt.compilation} thrown away`, deopt.reason]),
  };
}

function showTree() {
  const row = (place, ...parts) => {
    const made = link(element("div", "row", ...parts), () => showPlace(place));
    made.dataset.line = lineKey(place);
    made.style.paddingLeft = `${10 + 14 * (place.depth ?? 0)}px`;
    return made;
  };
  const groups = Object.entries(decisions()).map(([title, entries]) => [
    title,
    entries.map(([place, style, words, reason]) =>
      row(place, dim(`${place.line} `), element("b", style, words), dim(` ${reason}`)),
    ),
  ]);
  const paths = record.paths.filter((path) =>
    ownFrames(path).some((frame) => frame.function_id === chosen.function.id),
  );
  groups.push([
    "Time and bytes by path",
    paths.slice(0, MAX_PATHS).map((path) =>
      row(
        path.frames[0],
        element("span", "share", percent(path.time_ms)),
        dim(` ${size(path.allocated_bytes)} `),
        path.frames
          .map((frame) => `${frame.function}:${frame.line}`)
          .reverse()
          .join(" › "),
      ),
    ),
  ]);
  fill(
    "tree",
    groups.flatMap(([title, rows]) => (rows.length ? [element("h3", "", title), ...rows] : [])),
  );
}

function showPlace(place) {
  chosen.place = place;
  const lines = sources.find((source) => source.name === place.file)?.lines ?? [];
  const notes = Map.groupBy(
    Object.values(decisions())
      .flat()
      .filter(([, style]) => style !== "dim"),
    ([place]) => lineKey(place),
  );
  const first = Math.max(1, place.line - LINES_AROUND);
  const rows = lines.slice(first - 1, place.line + LINES_AROUND).map((text, index) => {
    const here = { file: place.file, line: first + index, column: 1 };
    const time = lineTimes.get(lineKey(here)) ?? 0;
    const start = here.line === place.line && place.column > MAX_COLUMNS ? place.column - MAX_COLUMNS / 8 : 0;
    const shown =
      (start ? "…" : "") + text.slice(start, start + MAX_COLUMNS) + (text.length > start + MAX_COLUMNS ? "…" : "");
    const row = element(
      "div",
      "",
      element("span", "share dim", time ? percent(time) : ""),
      element("span", "number", here.line),
      shown,
    );
    const distinct = new Map((notes.get(lineKey(here)) ?? []).map((note) => [note[2], note]));
    for (const [, style, words, reason] of [...distinct.values()].slice(0, MAX_NOTES)) {
      row.appendChild(element("span", `note ${style}`, words)).title = reason;
    }
    row.dataset.line = lineKey(here);
    link(heated(row, time), () => {
      chosen.place = here;
      markLine();
    }).tabIndex = -1;
    return row;
  });
  byId("file").textContent = place.file;
  fill("source", rows.length ? rows : [element("div", "row dim", "This is a built-in.")]);
  markLine();
}

// Marks all that comes from the chosen line, in every pane.
function markLine() {
  const key = chosen.place && lineKey(chosen.place);
  for (const pane of ["source", "tree", "graph", "llvm", "assembly"].map(byId)) {
    pane.querySelectorAll("[data-line]").forEach((row) => row.classList.toggle("chosen", row.dataset.line === key));
    reveal(pane, pane.querySelector(".chosen"));
  }
}

function chooseFunction(entry, compilationId, place = entry) {
  const own = record.compilations.filter((compilation) => compilation.function_id === entry.id);
  const usual = own.findLast((compilation) => compilation.installed_ms !== null) ?? own.at(-1);
  chosen.function = entry;
  chosen.compilation = own.find((compilation) => compilation.id === compilationId) ?? usual;
  fill(
    "compilations",
    own.map((compilation) => {
      const entered = compilation.entry_line ? `, entered at line ${compilation.entry_line}` : "";
      const unused = compilation.installed_ms === null ? ", never used" : "";
      return new Option(
        `compilation ${compilation.id}${entered}${unused}`,
        compilation.id,
        false,
        compilation === chosen.compilation,
      );
    }),
  );
  byId("compilations").hidden = !own.length;
  showFunctions();
  showTree();
  showListings(chosen.compilation);
  showPlace(place);
}

byId("summary").textContent = [
  `${Math.round(record.time_ms)} ms`,
  `${size(record.allocated_bytes)} allocated`,
  count(record.compilations.length, "compilation"),
  count(record.deopts.length, "deoptimization"),
  `policy: ${record.policy}`,
].join(" · ");
byId("filter").oninput = showFunctions;
byId("compilations").onchange = (event) => chooseFunction(chosen.function, Number(event.target.value), chosen.place);
showFindings();
showTimeline();
showListings(null);
// The page opens on the code that ran longest, or on the hottest that has listings.
const ownTime = (compilation) => functions.get(compilation.function_id).time_ms;
const listed = record.compilations
  .filter((compilation) => compilation.listings)
  .reverse()
  .sort((a, b) => ownTime(b) - ownTime(a))[0];
const opening = functions.get(listed?.function_id ?? record.paths[0]?.frames[0].function_id) ?? record.functions[0];
if (opening) {
  const hottest = record.paths.find((path) => ownFrames(path).at(-1).function_id === opening.id);
  chooseFunction(opening, listed?.id, hottest?.frames[0]);
}
