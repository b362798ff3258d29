import hljs from "highlight.js";

globalThis.input = "const total = (items) => items.reduce((sum, { price }) => sum + price, 0); // in cents";
globalThis.handle = (code) => hljs.highlight(code, { language: "javascript" }).value;
