// The timeline, and what one compilation decided.

const PATHS_AT_ONCE = 20;
const ESCAPES = {
  passed: "passed to a call",
  stored: "stored",
  returned: "returned",
  merged: "needed in a loop or where paths join",
  used: "needed as a real object",
};

// By the wall clock, as the header gives it. An early record has only the times of its events.
const wallMs =
  record.wall_ms ||
  [...record.compilations, ...record.deopts].reduce(
    (latest, event) => Math.max(latest, event.at_ms ?? event.installed_ms ?? event.started_ms),
    record.time_ms || 1,
  );

function compilationLabel({ id, backend, provisional, entry_line, installed_ms }) {
  const notes = [
    provisional && "lean",
    entry_line && `entered at line ${entry_line}`,
    installed_ms === null && "never used",
  ];
  return [`compilation ${id} by ${backend}`, ...notes.filter(Boolean)].join(", ");
}

// The marks of the timeline, in the order of time.
const marks = [
  ...record.compilations.map((compilation, index) => ({
    name: `compiled ${compilation.id}`,
    style: "compiled",
    ms: compilation.started_ms,
    endMs: compilation.installed_ms ?? compilation.started_ms,
    lane: index % 3,
    text: `${compilation.function}: ${compilationLabel(compilation)}`,
    functionId: compilation.function_id,
    compilationId: compilation.id,
  })),
  ...record.deopts.map((deopt, index) => ({
    name: `thrown ${index}`,
    style: "thrown",
    ms: deopt.at_ms,
    endMs: deopt.at_ms,
    lane: 3,
    text: `${deopt.function}: compilation ${deopt.compilation} was thrown away: ${deopt.reason}`,
    functionId: deopt.function_id,
    compilationId: deopt.compilation,
    place: deopt,
  })),
].sort((a, b) => a.ms - b.ms);

function timeline() {
  const along = (ms) => `${(100 * ms) / wallMs}%`;
  const drawn = marks.map(({ name, style, ms, endMs, lane, text, functionId, compilationId, place }) => {
    const bar = element("div", style);
    Object.assign(bar.style, { left: along(ms), width: along(endMs - ms), top: `${14 * lane}px` });
    bar.title = bar.ariaLabel = text;
    const routine = routineOfFunction(functionId);
    return item(bar, name, () => pickRoutine(routine, { compilation: compilationId, mark: name }, place));
  });
  const ticks = [0, 1, 2, 3, 4].map((step) => {
    const tick = element("span", "tick dim", `${Math.round((step * wallMs) / 4)} ms`);
    tick.style[step < 4 ? "left" : "right"] = step < 4 ? `${25 * step}%` : 0;
    return tick;
  });
  return [...drawn, ...ticks];
}

// Each decision has a place, a style, a few words and the reason.
function decisionsOf({ calls, allocations, megamorphic, choices }) {
  const frequency = ({ frequency: runs }) => `frequency ${runs?.toFixed(runs < 100 ? 2 : 0) ?? "unknown"}`;
  const callStyle = ({ verdict, obstacle }) =>
    verdict === "inlined" ? "good" : obstacle === "absent" ? "dim" : obstacle ? "bad" : "";
  return {
    Calls: calls.map((call) => ({
      place: call,
      style: callStyle(call),
      words: `${call.callee} ${call.verdict === "inlined" ? "inlined" : "not inlined"}`,
      reason: call.reason.includes("frequency") ? call.reason : `${call.reason} (${frequency(call)})`,
    })),
    Allocations: allocations.map((made) => ({
      place: made,
      style: made.removed ? "good" : "bad",
      words: `${made.what} ${made.removed ? "removed" : "escapes"}`,
      reason: made.escapes.map((escape) => `${ESCAPES[escape.kind]} at line ${escape.line}`).join(", "),
    })),
    "Megamorphic accesses": megamorphic.map((site) => ({
      place: site,
      style: "bad",
      words: `megamorphic ${site.access}`,
      reason: site.shapes.length ? `shapes: ${site.shapes.join(", ")}` : "",
    })),
    "Chains and awaits": choices.map((choice) => ({
      place: choice,
      style: ["chain-fused", "await-goes-on"].includes(choice.kind) ? "good" : "bad",
      words: choice.kind.replaceAll("-", " "),
      reason: choice.reason,
    })),
  };
}

const deoptDecision = (deopt) => ({
  place: deopt,
  style: "bad",
  words: `compilation ${deopt.compilation} thrown away`,
  reason: deopt.reason,
});

function placeRow(place, name, ...parts) {
  const row = element("div", "row", element("span", "", ...parts));
  row.dataset.line = lineKey(place);
  row.style.paddingLeft = `${10 + 12 * Math.min(place.depth ?? 0, 12)}px`;
  return item(row, name, () => pickPlace(place, { keepsRoutine: true }));
}

function decisionRows(routine, compilation) {
  const showsAbsent = state().absent === "shown";
  const groups = compilation ? decisionsOf(compilation) : {};
  groups.Deoptimizations = record.deopts.filter((deopt) => deopt.function_id === routine.entry.id).map(deoptDecision);
  return Object.entries(groups).flatMap(([title, all]) => {
    const rows = all
      .filter(({ style }) => showsAbsent || style !== "dim")
      .map(({ place, style, words, reason }, index) =>
        placeRow(place, `${title} ${index}`, dim(`${place.line} `), element("b", style, words), dim(` ${reason}`)),
      );
    const absent = all.filter(({ style }) => style === "dim").length;
    const switchAbsent = () => go({ absent: showsAbsent ? undefined : "shown" });
    if (absent) rows.push(toggle(`${count(absent, "call")} that never ran`, showsAbsent, switchAbsent));
    return rows.length ? [heading(title), ...rows] : [];
  });
}

function pathRows({ entry }) {
  const ownFrames = ({ frames }) => frames.slice(0, frames.findIndex((frame) => frame.tier !== "inlined") + 1);
  const paths = record.paths.filter((path) => ownFrames(path).some((frame) => frame.function_id === entry.id));
  const rows = paths.slice(0, state().paths ? Infinity : PATHS_AT_ONCE).map((path, index) => {
    const names = path.frames.map((frame) => `${frame.function}:${frame.line}`).reverse();
    const cost = [element("b", "", percent(path.time_ms)), dim(` ${size(path.allocated_bytes)} `)];
    return placeRow(path.frames[0], `path ${index}`, ...cost, names.join(" › "));
  });
  if (paths.length > rows.length) rows.push(button(`Show all ${paths.length} paths`, () => go({ paths: "all" })));
  return rows.length ? [heading("Time and bytes by path"), ...rows] : [];
}

function compilationChoice({ routine, compilation }) {
  if (!routine?.entry) return [dim("Pick a function of the program.")];
  const name = element("b", "", routine.name);
  if (!compilation) return [name, dim(`has no code of its own: it was ${routine.entry.tier}.`)];
  const options = compilationsOf
    .get(compilation.function_id)
    .map((each) => new Option(compilationLabel(each), each.id));
  const choice = element("select", "", ...options);
  choice.ariaLabel = choice.dataset.name = "Compilation";
  choice.value = compilation.id;
  choice.addEventListener("change", () => go({ compilation: choice.value, mark: undefined }));
  const owner = compilation.function_id === routine.entry.id ? [] : [dim(`is inlined into ${compilation.function}:`)];
  return [name, ...owner, choice];
}

function showCompiler(selection) {
  const { routine, compilation, place } = selection;
  const picked = marks.find(({ name }) => name === state().mark);
  fill("timeline", [], timeline);
  mark("timeline", ({ name }) => name === (picked?.name ?? `compiled ${compilation?.id}`));
  byId("mark").textContent = picked ? `At ${Math.round(picked.ms)} ms, ${picked.text}` : "";
  fill("compilation-choice", [routine?.key, compilation?.id], () => compilationChoice(selection));
  fill("decisions", [routine?.key, compilation?.id, state().absent, state().paths], () =>
    routine?.entry ? [...decisionRows(routine, compilation), ...pathRows(routine)] : [],
  );
  mark("decisions", ({ line }) => !!place && line === lineKey(place));
}
