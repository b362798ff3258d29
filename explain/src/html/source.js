// The source, and all that is known of the selected line and function.

// Only this much is in the document at once, which keeps a large program quick.
const LINES_AT_ONCE = 400;
const MAX_COLUMNS = 300;
const TERMS = [
  [
    "megamorphic",
    /megamorphic/,
    "The access has met so many shapes of object that it looks the property up each time.",
  ],
  ["shape", /\bshapes?\b/, "An object's prototype, and the names of its properties in the order that they were added."],
  [
    "inlined",
    /inlined/,
    "The callee's code is copied into its caller, which saves the call and lets both be optimized as one.",
  ],
  ["frequency", /frequency/, "How often a call runs for each run of the compiled function."],
  ["budget", /budget|too large/, "How much code may be inlined into one function, in bytes of bytecode."],
  [
    "escapes",
    /escapes|has to be allocated/,
    "Code that the compiler cannot see into may reach the object, so it has to be made.",
  ],
  ["context", /context (removed|escapes)/, "The variables that a function shares with the closures which it makes."],
  [
    "thrown away",
    /thrown away/,
    "Optimized code guessed wrong, so the function was interpreted until it was compiled again.",
  ],
  ["backtracks", /backtracks/, "The pattern can match a text in many ways, and tries them all before it fails."],
  [
    "collection",
    /collect(or|ion)/,
    "Freeing memory. Dead objects cost nothing then, but each live one has to be visited.",
  ],
  [
    "interpreter",
    /interpreter/,
    "What runs a function until it is hot enough to be compiled. It is several times slower.",
  ],
];

const isMinified = (place) => sources.get(place.file)?.[place.line - 1]?.length > MAX_COLUMNS;

// On a minified line, only the very column counts.
function isAt(place, line, column) {
  return !!place && line === lineKey(place) && (!isMinified(place) || Number(column) === place.column);
}

function sourceRow(file, line, text, selected) {
  const here = { file, line, column: 1 };
  const ownMs = lines.get(lineKey(here))?.ms ?? 0;
  const totalMs = lineTotals.get(lineKey(here)) ?? 0;
  const isSelected = line === selected.line;
  const start = isSelected && selected.column > MAX_COLUMNS / 2 && isMinified(here) ? selected.column - 21 : 0;
  const shown =
    (start ? "…" : "") + text.slice(start, start + MAX_COLUMNS) + (text.length > start + MAX_COLUMNS ? "…" : "");
  const row = element(
    "div",
    "line",
    element("span", "share", ownMs ? percent(ownMs) : ""),
    element("span", "share dim", totalMs ? percent(totalMs) : ""),
    element("span", "number dim", line),
    element("span", "text", shown),
  );
  row.dataset.line = lineKey(here);
  return item(heated(row, ownMs), line, () => pickPlace(isSelected && start ? selected : here));
}

function sourceRows(place, first) {
  const all = sources.get(place.file);
  if (!all) return [note("The page does not have this file's text.")];
  const rows = all
    .slice(first - 1, first - 1 + LINES_AT_ONCE)
    .map((text, at) => sourceRow(place.file, first + at, text, place));
  const later = all.length - (first - 1) - rows.length;
  const turn = (number, word, step) =>
    button(`${count(number, `${word} line`)}…`, () => go({ from: first + step }), word);
  if (first > 1) rows.unshift(turn(first - 1, "earlier", -LINES_AT_ONCE / 2));
  if (later > 0) rows.push(turn(later, "later", LINES_AT_ONCE / 2));
  return rows;
}

let shownLines = {};

// The lines that are shown stay while the selected one is among them.
function firstShownLine(place) {
  const { file, first } = shownLines;
  const stays = file === place.file && first <= place.line && place.line < first + LINES_AT_ONCE;
  const wanted = Number(state().from) || (stays ? first : place.line - LINES_AT_ONCE / 2);
  const last = Math.max(1, (sources.get(place.file)?.length ?? 0) - LINES_AT_ONCE + 1);
  shownLines = { file: place.file, first: Math.max(1, Math.min(Math.floor(wanted), last)) };
  return shownLines.first;
}

function showSource({ place }) {
  byId("file").textContent = place ? `${place.file} · own and total time` : "";
  if (!place) return void fill("source", [], () => [note("Nothing is selected.")]);
  const first = firstShownLine(place);
  const isNew = fill("source", [place.file, first, isMinified(place) && place], () => sourceRows(place, first));
  const chosen = mark("source", ({ line }) => line === lineKey(place));
  if (!state().from) reveal(chosen);
  else if (isNew) reveal(itemsOf(byId("source"))[LINES_AT_ONCE / 2]);
}

// The decisions of the code that lasted, by line.
const decisionsByLine = Map.groupBy(
  [
    ...[...compilationsOf.values()].flatMap((own) => Object.values(decisionsOf(latestInUse(own))).flat()),
    ...record.deopts.map(deoptDecision),
  ],
  ({ place }) => lineKey(place),
);

function latestInUse(compilations) {
  return compilations.findLast((compilation) => compilation.installed_ms !== null) ?? compilations.at(-1);
}

function causesAt(place) {
  const isHere = (other) => isAt(place, lineKey(other), other.column);
  const findings = record.findings.filter(isHere).map(({ title, details, advice }) => {
    const change = advice ? [element("b", "", " Change: "), advice] : [];
    return element(
      "p",
      "cause",
      element("b", "", title),
      dim(details.map((detail) => ` · ${detail}`).join("")),
      ...change,
    );
  });
  const decided = (decisionsByLine.get(lineKey(place)) ?? []).filter(
    (each) => each.style !== "dim" && isHere(each.place),
  );
  // A function that is inlined in many places has the same decision in each.
  const distinct = new Map(decided.map((decision) => [`${decision.place.column} ${decision.words}`, decision]));
  const decisions = [...distinct.values()].map(({ style, words, reason }) =>
    element("p", "cause", element("b", style, words), dim(reason && ` ${reason}`)),
  );
  return [...findings, ...decisions];
}

function aboutLine(place) {
  const { ms = 0, bytes = 0, work = new Map() } = lines.get(lineKey(place)) ?? {};
  const causes = causesAt(place);
  const text = causes.map((cause) => cause.textContent).join(" ");
  const terms = TERMS.filter(([, pattern]) => pattern.test(text));
  return [
    element(
      "h2",
      "",
      `Line ${place.line}`,
      element("small", "", `${percent(ms)} of the time, ${size(bytes)} allocated`),
    ),
    ...causes,
    ...ranked(work).map(([routine, time]) => routineRow(routine, time)),
    ...terms.map(([term, , meaning]) => element("p", "cause term dim", element("i", "", term), `: ${meaning}`)),
  ];
}

function aboutRoutine(routine) {
  const { name, ownMs, totalMs, entry, kind } = routine;
  const rows = (title, times) => {
    const all = ranked(times).map(([other, ms]) => routineRow(other, ms));
    return all.length ? [heading(title), ...all] : [];
  };
  const facts = `${percent(ownMs)} own, ${percent(totalMs)} with its callees · ${entry?.tier ?? KINDS[kind]}`;
  return [
    element("h2", "", name, element("small", "", facts)),
    ...rows("Callers", routine.callers),
    ...rows("Callees", routine.callees),
  ];
}

function showSelection(selection) {
  const { place, routine } = selection;
  showSource(selection);
  const isNew = fill("line", [place], () => (place ? aboutLine(place) : []));
  fill("function", [routine?.key], () => (routine ? aboutRoutine(routine) : []));
  if (isNew) byId("about").scrollTop = 0;
  byId("about").classList.toggle("function-first", ["functions", "flame"].includes(state().view));
}
