// expect: 581131423
import { applyPatch, createPatch, diffWords } from "diff";
import { hash, random, sentence } from "./_data.js";

const next = random(3);
const lines = Array.from({ length: 2000 }, () => sentence(next, 8));
const edited = lines.map((line) => (next() % 8 ? line : `${line.slice(6)} ${sentence(next, 2)}`));
const [before, after] = [lines, edited].map((all) => all.join("\n"));

globalThis.oneRound = () => {
  const patch = createPatch("notes.txt", before, after);
  const changes = lines.reduce((sum, line, i) => sum + diffWords(line, edited[i]).length, 0);
  return hash(patch + applyPatch(before, patch) + changes);
};
