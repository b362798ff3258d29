// The view and the selection, which live in the URL. All that is shown follows from that.

const VIEWS = new Map([
  ["findings", { label: "Findings", show: showFindings }],
  ["functions", { label: "Functions", show: showFunctions }],
  ["flame", { label: "Flame graph", show: showFlame }],
  ["compiler", { label: "Compiler", show: showCompiler }],
  ["code", { label: "Graphs and code", show: showCode }],
]);

function state() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

// A value that is undefined takes its key away.
function go(changes, { replaces = false } = {}) {
  const entries = Object.entries({ ...state(), ...changes }).filter(([, value]) => value !== undefined);
  const hash = `#${new URLSearchParams(entries)}`;
  if (hash !== location.hash) history[replaces ? "replaceState" : "pushState"](null, "", hash);
  render();
}

// In a narrow window the selection lies below the view, and may be out of sight.
function bringSelectionIntoView() {
  if (byId("selection").getBoundingClientRect().bottom > innerHeight)
    byId("selection").scrollIntoView({ block: "end" });
}

function pickRoutine(routine, changes = {}, place = routine && hottestPlace(routine)) {
  const forgotten = { compilation: undefined, mark: undefined, box: undefined, from: undefined, paths: undefined };
  go({ ...forgotten, function: routine?.key, file: place?.file, line: place?.line, column: place?.column, ...changes });
  bringSelectionIntoView();
}

// A line may be that of a function which is inlined into the selected one.
function pickPlace(place, { keepsRoutine = state().view === "compiler" || state().view === "code" } = {}) {
  const { routine, compilation } = currentSelection();
  if (keepsRoutine) pickRoutine(routine, { compilation: compilation?.id, paths: state().paths }, place);
  else pickRoutine(functionAt(place) ?? routine, {}, place);
}

// The page opens on the first finding.
function firstSelection() {
  const hottest = [...routines.values()].filter((routine) => routine.entry).sort((a, b) => b.ownMs - a.ownMs)[0];
  const place = record.findings[0] ?? (hottest && hottestPlace(hottest));
  return { place, routine: place && functionAt(place) };
}

// A function's compilations, or else those of the one that it has mostly run in.
function codeOf({ id }) {
  const hottest = record.paths.find(({ frames }) => frames[0].function_id === id);
  const owner = hottest?.frames.find((frame) => frame.tier !== "inlined");
  return compilationsOf.get(id) ?? compilationsOf.get(owner?.function_id) ?? [];
}

function currentSelection() {
  const { function: key, file, line, column, compilation: id } = state();
  const named = {
    routine: routines.get(key),
    place: file && { file, line: Number(line) || 1, column: Number(column) || 1 },
  };
  const { routine, place } = named.routine || named.place ? named : firstSelection();
  const own = routine?.entry ? codeOf(routine.entry) : [];
  const listed = own.filter((each) => each.listings);
  const usual = latestInUse(state().view === "code" && listed.length ? listed : own);
  const compilation = own.find((each) => String(each.id) === id) ?? usual;
  return { routine, compilation, place: place && { file: place.file, line: place.line, column: place.column } };
}

function render() {
  const view = VIEWS.has(state().view) ? state().view : "findings";
  fill("views", [view], () =>
    [...VIEWS].map(([name, { label }]) => toggle(label, name === view, () => go({ view: name }))),
  );
  for (const name of VIEWS.keys()) byId(`${name}-view`).hidden = name !== view;
  const selection = currentSelection();
  VIEWS.get(view).show(selection);
  showSelection(selection);
}

byId("summary").textContent = [
  `${Math.round(record.time_ms)} ms in the program`,
  `${Math.round(wallMs)} ms by the clock`,
  `${size(record.allocated_bytes)} allocated`,
  count(record.compilations.length, "compilation"),
  count(record.deopts.length, "deoptimization"),
  `policy: ${record.policy}`,
].join(" · ");
for (const id of [
  "findings",
  "packages",
  "functions",
  "timeline",
  "decisions",
  "listing",
  "source",
  "line",
  "function",
])
  listen(id);
listen("flame", neighbourInFlame);
byId("filter").addEventListener("input", ({ target }) => go({ filter: target.value || undefined }, { replaces: true }));
addEventListener("popstate", render);
render();
