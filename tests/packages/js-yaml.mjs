import { dump, load } from "js-yaml";

const settings = load(
  "base: &base { retries: 0x10, ratio: .5 }\nsame: *base\ntext: >\n  folded\n  lines\nlist: [~, é]\n",
);
console.log(settings, settings.base === settings.same);
console.log(dump(settings, { sortKeys: true }));
try {
  load("a: [1\nb: 2");
} catch (error) {
  console.log(error.name, error.reason);
}
