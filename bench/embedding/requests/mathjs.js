import { evaluate } from "mathjs";

globalThis.input = { formula: "sqrt(a ^ 2 + b ^ 2) * 1.2", variables: { a: 3, b: 4 } };
globalThis.handle = ({ formula, variables }) => evaluate(formula, variables);
