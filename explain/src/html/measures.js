// The record, and the sums that the views share.

const [record, sourceFiles] = JSON.parse(byId("data").textContent);
const sources = new Map(sourceFiles.map((source) => [source.name, source.lines]));
const compilationsOf = Map.groupBy(record.compilations, (compilation) => compilation.function_id);

const share = (ms) => (100 * ms) / (record.time_ms || 1);
const percent = (ms) => `${share(ms).toFixed(1)}%`;
const size = (bytes) => (bytes < 1e6 ? `${Math.round(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const lineKey = (place) => `${place.line} ${place.file}`;
const shortPlace = (place) => `${place.file.split("/").slice(-2).join("/")}:${place.line}`;
const addTo = (times, key, ms) => times.set(key, (times.get(key) ?? 0) + ms);
const ranked = (times) => [...times].filter(([, ms]) => ms > 0).sort((a, b) => b[1] - a[1]);

// A routine is a function of the program, or a built-in or other work. Its key is what the URL knows it by.
const routines = new Map();

function routineFor(key, { name, kind }, entry) {
  if (!routines.has(key)) {
    const times = { ownMs: 0, totalMs: 0, callers: new Map(), callees: new Map(), sites: new Map() };
    routines.set(key, { key, name, kind, entry, ...times });
  }
  return routines.get(key);
}

const routineOfFunction = (id) => routines.get(String(id));
for (const entry of record.functions) routineFor(String(entry.id), { name: entry.name, kind: "script" }, entry);
const siteRoutines = record.sites.map((site) =>
  site.kind === "script" ? routineOfFunction(site.function_id) : routineFor(`${site.kind} ${site.name}`, site),
);

// The stacks by routine, in which the places of one function are one node.
const root = { index: -1, children: new Map(), totalMs: 0 };
const nodes = [];
// For each line: its time with the built-ins there, and the time of each of those.
const lines = new Map();

function addStacks() {
  const nodeOf = [];
  const scriptOf = [];
  record.stacks.forEach((stack, index) => {
    const site = record.sites[stack.site];
    const routine = siteRoutines[stack.site];
    const parent = nodeOf[stack.parent] ?? root;
    if (!parent.children.has(routine)) {
      nodes.push({ index: nodes.length, routine, parent, children: new Map(), totalMs: 0 });
      parent.children.set(routine, nodes.at(-1));
    }
    nodeOf[index] = parent.children.get(routine);
    nodeOf[index].totalMs += stack.time_ms;
    routine.ownMs += stack.time_ms;
    const script = (scriptOf[index] = site.kind === "script" ? site : scriptOf[stack.parent]);
    if (!script) return;
    addTo(routine.sites, script, stack.time_ms);
    if (!lines.has(lineKey(script))) lines.set(lineKey(script), { ms: 0, bytes: 0, work: new Map() });
    const line = lines.get(lineKey(script));
    line.ms += stack.time_ms;
    line.bytes += stack.allocated_bytes;
    if (script === site) return;
    addTo(line.work, routine, stack.time_ms);
    addTo(routineOfFunction(script.function_id).sites, script, stack.time_ms);
  });
  for (const node of nodes.toReversed()) node.parent.totalMs += node.totalMs;
}

// Calls `visit` with each node below `roots`, unless one of its ancestors has the same key. So what is on a stack twice
// has its time once. It keeps a list, since stacks can be deeper than the browser's.
function visitOutermost(roots, childrenOf, keyOf, visit) {
  const depths = new Map();
  const pending = [...roots].map((node) => ({ node }));
  while (pending.length) {
    const { node, isLeaving } = pending.pop();
    const key = keyOf(node);
    addTo(depths, key, isLeaving ? -1 : 1);
    if (isLeaving) continue;
    if (depths.get(key) === 1) visit(node, key);
    pending.push({ node, isLeaving: true });
    for (const child of childrenOf(node)) pending.push({ node: child });
  }
}

function addCalls() {
  const childrenOf = (node) => node.children.values();
  const callOf = (node) => `${node.parent.routine?.key}\n${node.routine.key}`;
  visitOutermost(childrenOf(root), childrenOf, (node) => node.routine, ({ routine, totalMs }) => {
    routine.totalMs += totalMs;
  });
  visitOutermost(childrenOf(root), childrenOf, callOf, ({ parent, routine, totalMs }) => {
    if (!parent.routine) return;
    addTo(routine.callers, parent.routine, totalMs);
    addTo(parent.routine.callees, routine, totalMs);
  });
}

addStacks();
addCalls();

// Where most of a routine's time was, with the built-ins there, or else where it starts.
const hottestPlace = (routine) => ranked(routine.sites)[0]?.[0] ?? routine.entry;

function functionAt(place) {
  const sampled = record.sites.filter((site) => site.file === place.file && site.line === place.line);
  const site = sampled.find((each) => each.column === place.column) ?? sampled[0];
  if (site) return routineOfFunction(site.function_id);
  const holds = (entry) => entry.file === place.file && entry.line <= place.line && place.line <= entry.last_line;
  const [innermost] = record.functions.filter(holds).sort((a, b) => b.line - a.line);
  return innermost && routineOfFunction(innermost.id);
}

// The time with each line on the stack, in the function or in what it calls.
function timesThroughLines() {
  const totals = record.stacks.map((stack) => stack.time_ms);
  const children = record.stacks.map(() => []);
  const roots = [];
  for (let index = totals.length - 1; index >= 0; index--) {
    const { parent } = record.stacks[index];
    if (parent !== null) totals[parent] += totals[index];
    (children[parent] ?? roots).push(index);
  }
  const keyOf = (index) => {
    const site = record.sites[record.stacks[index].site];
    return site.kind === "script" ? lineKey(site) : "";
  };
  const times = new Map();
  visitOutermost(roots, (index) => children[index], keyOf, (index, key) => addTo(times, key, totals[index]));
  return times;
}

const lineTotals = timesThroughLines();
