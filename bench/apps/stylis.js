// expect: -43457894
import { compile, middleware, prefixer, serialize, stringify } from "stylis";
import { WORDS, hash, random } from "./_data.js";

const next = random(9);
const word = () => WORDS[next() % 16];
const rule = () => `.${word()} { display: flex; user-select: none; margin: ${next() % 40}px;
  &:hover > .${word()}, .${word()} & { transform: scale(1.${next() % 9}); /* ${word()} */ }
  @media (min-width: ${next() % 900}px) { ::placeholder { color: #${100 + (next() % 900)}; } }
}`;
const sheet = Array.from({ length: 1500 }, rule).join("\n");

globalThis.oneRound = () => hash(serialize(compile(sheet), middleware([prefixer, stringify])));
