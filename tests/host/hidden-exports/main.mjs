import * as library from "./library.cjs";
import * as callable from "./callable.cjs";

console.log(library.hidden, library.shown, callable.extra, "length" in callable, "prototype" in callable);
console.log((await import("./callable.cjs")) === callable);
