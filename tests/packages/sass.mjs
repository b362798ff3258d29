import * as sass from "sass";

const source = `@use "sass:math"; @use "theme" with ($brand: teal);
@each $name, $n in (small: 1, large: 3) {
  .#{$name} { @include theme.gap($n); color: theme.$brand; &:hover { width: math.div(100%, $n) } }
}`;
console.log(sass.compileString(source, { loadPaths: ["data"] }).css);
await sass.compileStringAsync("a { b: 1px + 1s }").catch((error) => console.log(error.sassMessage));
