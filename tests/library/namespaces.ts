// Namespaces and enums give what tsc's translation gives.
const show = (...values: unknown[]) => console.log(values.map((value) => JSON.stringify(value)).join(" "));
let debug = "outer";

namespace Config {
  export let debug = false, unset: number;
  export var { a, b: [c = a + 1, , ...others], ...rest } = { a: 1, b: [undefined, 2, 3] as number[], d: 4 };
  export const read = () => ({ debug, a });
  export function shadowed(debug: string) { { let a = 9; return [debug, a]; } }
  export function swap() {
    [a, c] = [c, a];
    ({ unset = 7 } = {} as { unset?: number });
    for (debug of [true]);
    (a as number)++;
  }
  const hidden = "first";
}
const hidden = "global";
namespace Config {
  const a = "local";
  export const seen = [a, c, hidden, shadowed("parameter")];
  export const self = function (this: unknown) { return this === Config; };
  export const isMethodCall = self();
}
Config.c = 20;
Config.swap();
show(Config, Config.read(), debug);

namespace A.B.C { export let depth = 3; }
namespace A {
  export let top = 1;
  export namespace B { export const sum = () => top + C.depth; }
  namespace Private { export const x = 1; }
  namespace Private { export const y = x + 1; }
  export const fromPrivate = Private.y;
  import Inner = B.C;
  export import Alias = Inner;
  export namespace Types { export interface I {} }
  export import I = Types.I;
  import Unused = Types.I;
}
namespace A.A { export const A = top + 1; }
A.Alias.depth = 30;
show(A, A.B.sum());

function counter() { return counter.start++; }
namespace counter { export let start = 5; }
class Shape { static made = 0; }
namespace Shape { export class Circle extends Shape {} export const unit = new Circle(); }
namespace Outer {
  export function f(x: string): string;
  export function f(x: unknown) { return f.prefix + x; }
  export namespace f { export let prefix = ">"; }
  export declare const later: number;
  export const readLater = () => later;
}
(Outer as any).later = 8;
show(counter(), counter.start, Shape.unit instanceof Shape, Outer.f("x"), Outer.readLater());

const word = "text";
enum Color { Red, Green = Red + 4, Blue, Named = word, Length = word.length, Quoted = `${word}!`, "two words" = -1, Next }
enum Color { Late = Blue << 1 }
namespace Color { export const parse = (name: string) => (Color as any)[name] as Color; }
namespace Paint { export enum Kind { Oil } }
namespace Paint { export enum Kind { Water = Oil + 1 } export const usual = Kind.Water; }
function local() { enum Color { Color = 2, Other = Color * 2 } return Color; }
show(Color, Color.parse("Blue"), Paint, local());

declare const enum Ambient { A = 5, B, C = "c", D = -A }
declare namespace Api { const enum Level { Low = 1, High = Low << 3 } }
namespace Api { export const high = Level.High; }
show(Ambient.A, Ambient["B"], Ambient.C, Ambient.D, Api.Level.Low, Api.high, Early.X);
const enum Early { X = 11 }
declare const enum Derived { Mask = ~Api.Level.High >>> 28, Text = `${Ambient.C}${Ambient.A / 2}` + Mask, Half = 7 % 4 / 2, Next }
show(Derived.Mask, Derived.Text, Derived.Half, Derived.Next);

// No transform for React is applied.
const createReactClass = (definition: object) => definition;
const Component = createReactClass({ a: 1 });
show(Component);
