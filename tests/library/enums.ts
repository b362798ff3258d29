// The constant members of every enum are worked out as tsc does it, and names mean what they do to tsc.
enum Merged { A = 1 }
declare enum Merged { B = 2 }
enum Merged { C = B, D }
enum Proto { __proto__ = 1, B }
declare enum Ambient { A = 1, Text = "t" }
enum FromAmbient { B = Ambient.A, C = `${Ambient.Text}!`, D = -Ambient.A, E }
declare const enum FromPlain { A = Merged.D }
console.log(JSON.stringify([Merged, Proto, FromAmbient, FromPlain.A]));

// Only a `const enum` is replaced where it is used.
(Merged as any).A = 7;
console.log(Merged.A);

// A `declare enum` does not number its members.
declare enum Elsewhere { A }
(globalThis as any).Elsewhere = { A: 5 };
enum FromElsewhere { A = Elsewhere.A }
console.log(FromElsewhere.A);

// An export of another declaration hides what is further out.
const enum E { X = 1 }
enum F { X = 1 }
namespace N { export class E { static X = 2 } export enum F { X = 3 } }
namespace N { export const r = E.X; export namespace Inner { export enum G { B = F.X } } }
function local() { enum F { X = 4 } { enum G { A = F.X } return G.A; } }
console.log(N.r, N.Inner.G.B, local());

// An alias is evaluated only if code needs it, itself or through other aliases.
declare namespace M { namespace Q { class W {} } }
namespace Erased {
  import a = M.Q;
  import b = a.W;
  import c = M.Q;
  let t: b;
  export namespace Inner { import d = c.W; let u: d; export const z = 1 }
}
namespace Kept {
  import a = N;
  import b = a.Inner;
  import c = b.G;
  import d = N.F;
  export import e = d.X;
  export const z = c.B;
}
console.log(Erased.Inner.z, Kept.z, Kept.e);
