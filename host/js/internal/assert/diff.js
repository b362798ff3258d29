// The difference between two texts, line by line.
"use strict";

/** Past this many pairs of lines, the parts that differ are shown whole, one after the other. */
const MAX_TABLE_SIZE = 4e6;
/** A longer run of equal lines is shortened. */
const MAX_EQUAL_RUN = 7;

/** A comma is only the sign of a line that follows. */
const keyOf = (line) => (line.endsWith(",") ? line.slice(0, -1) : line);

/** `common(i, j)` is the length of the longest subsequence that the lists share from those places on. */
function commonLengths(first, second) {
  const width = second.length + 1;
  if (first.length * width > MAX_TABLE_SIZE) return () => 0;
  const table = new Uint32Array((first.length + 1) * width);
  const common = (i, j) => table[i * width + j];
  for (let i = first.length - 1; i >= 0; i--) {
    for (let j = second.length - 1; j >= 0; j--) {
      table[i * width + j] =
        first[i] === second[j] ? common(i + 1, j + 1) + 1 : Math.max(common(i + 1, j), common(i, j + 1));
    }
  }
  return common;
}

/** Each is a sign and the places in both lists. The sign is 1 if only `first` has the item, -1 if only `second`. */
function edits(first, second) {
  const shortest = Math.min(first.length, second.length);
  let head = 0;
  let tail = 0;
  while (head < shortest && first[head] === second[head]) head++;
  while (head + tail < shortest && first.at(-1 - tail) === second.at(-1 - tail)) tail++;
  const firstEnd = first.length - tail;
  const secondEnd = second.length - tail;
  const common = commonLengths(first.slice(head, firstEnd), second.slice(head, secondEnd));

  const found = [];
  for (let i = 0, j = 0; i < first.length || j < second.length;) {
    if (first[i] === second[j] && i < firstEnd === j < secondEnd) {
      found.push([0, i++, j++]);
    } else if (j >= secondEnd || (i < firstEnd && common(i + 1 - head, j - head) >= common(i - head, j + 1 - head))) {
      found.push([1, i++, j]);
    } else {
      found.push([-1, i, j++]);
    }
  }
  return found;
}

function signedLines(actual, expected) {
  return edits(actual.map(keyOf), expected.map(keyOf)).map(([sign, i, j]) => {
    if (sign === 0) return `  ${actual[i].length > expected[j].length ? actual[i] : expected[j]}`;
    return sign > 0 ? `+ ${actual[i]}` : `- ${expected[j]}`;
  });
}

function describeDifference(actual, expected) {
  const shown = [];
  let run = [];
  let isShortened = false;
  for (const line of signedLines(actual.split("\n"), expected.split("\n"))) {
    if (line.startsWith(" ")) {
      run.push(line);
      continue;
    }
    isShortened ||= run.length > MAX_EQUAL_RUN;
    shown.push(...(run.length > MAX_EQUAL_RUN ? [...run.slice(0, 5), "...", run.at(-1)] : run), line);
    run = [];
  }
  shown.push(...run.slice(0, 5));
  return `+ actual - expected\n${isShortened ? "... Skipped lines\n" : ""}\n${shown.join("\n")}\n`;
}

module.exports = { describeDifference, edits };
