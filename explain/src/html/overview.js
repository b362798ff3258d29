// The findings, the packages and the list of functions.

const FUNCTIONS_AT_ONCE = 200;

function heated(made, ms) {
  made.classList.add("heat");
  made.style.setProperty("--share", `${share(ms)}%`);
  return made;
}

function findingCard(finding, index) {
  const card = element(
    "div",
    finding.advice ? "card advised" : "card",
    element("b", "", `${percent(finding.cost_ms)} · ${finding.title}`),
    dim(`${finding.file}:${finding.line}:${finding.column}`),
    ...(finding.excerpt ? [element("code", "", finding.excerpt)] : []),
    ...finding.details.map(dim),
    ...(finding.advice ? [element("p", "", element("b", "", "Change: "), finding.advice)] : []),
  );
  card.dataset.line = lineKey(finding);
  card.dataset.column = finding.column;
  return item(card, index, () => pickPlace(finding));
}

function packageRows({ name, time_ms, entries }) {
  const entryRow = (entry) => {
    const text = `from ${entry.function} at ${shortPlace(entry)}`;
    const row = element("div", "row indented", element("span", "share", percent(entry.time_ms)), text);
    return item(row, `${name} ${lineKey(entry)}`, () => pickPlace(entry));
  };
  const title = element("div", "row", element("span", "share", percent(time_ms)), element("b", "", name));
  return [heated(title, time_ms), ...entries.map(entryRow)];
}

function showFindings({ place }) {
  fill("findings", [], () =>
    record.findings.length ? record.findings.map(findingCard) : [note("No line stands out.")],
  );
  fill("packages", [], () =>
    record.packages.length ? [element("h2", "", "Packages"), ...record.packages.flatMap(packageRows)] : [],
  );
  reveal(mark("findings", ({ line, column }) => isAt(place, line, column)));
}

function routineRow(routine, ...times) {
  const row = element(
    "div",
    "row",
    ...times.map((ms) => element("span", "share", percent(ms))),
    element("span", "name", routine.name, " ", dim(routine.entry ? shortPlace(routine.entry) : KINDS[routine.kind])),
  );
  return item(heated(row, times[0]), routine.key, () => pickRoutine(routine));
}

function showFunctions({ routine }) {
  const { filter = "", functions: limit = FUNCTIONS_AT_ONCE } = state();
  byId("filter").value = filter;
  fill("functions", [filter, limit], () => {
    const isWanted = (each) => each.kind !== "compiler" && each.name.toLowerCase().includes(filter.toLowerCase());
    const matches = [...routines.values()].filter(isWanted).sort((a, b) => b.ownMs - a.ownMs || b.totalMs - a.totalMs);
    const rows = matches.slice(0, limit).map((each) => routineRow(each, each.ownMs, each.totalMs));
    const showMore = () => go({ functions: Number(limit) + FUNCTIONS_AT_ONCE });
    if (matches.length > rows.length) rows.push(button(`Show more of ${matches.length}`, showMore));
    return rows.length ? rows : [note("No function has such a name.")];
  });
  reveal(mark("functions", ({ name }) => name === routine?.key));
}
