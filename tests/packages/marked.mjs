import { Marked } from "marked";

const marked = new Marked({ renderer: { codespan: ({ text }) => `<kbd>${text}</kbd>` } });
const text = "# Tïtle\n\n- [x] *done* with `q`\n- [a link][1]\n\n| a | b |\n|--:|---|\n| 1 | ~~2~~ |\n\n[1]: /a%20b\n";
console.log(await marked.parse(text, { async: true }));
