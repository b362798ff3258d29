// expect: -937519823
import MiniSearch from "minisearch";
import { WORDS, hash, random, sentence } from "./_data.js";

const next = random(8);
const documents = Array.from({ length: 1200 }, (_, id) => ({
  id,
  title: `${sentence(next, 3)} part${next() % 300}`,
  text: sentence(next, 20),
}));

globalThis.oneRound = () => {
  const index = new MiniSearch({ fields: ["title", "text"], storeFields: ["title"] });
  index.addAll(documents);
  const best = (word, i) => index.search(`${word.slice(0, 4)} part${i}`, { prefix: true, fuzzy: 0.2 })[0].title;
  return hash(WORDS.map(best).join());
};
