// Each kind of standard decorator, with the order of all that they run. Expected output: tsc, then Node.
(Symbol as any).metadata ??= Symbol("metadata");
const log: string[] = [];
const flush = (title: string) => console.log(title, log.splice(0).join(", "));
const accesses: Record<string, any> = {};

function trace(label: string): any {
  log.push(`made ${label}`);
  return (value: any, context: any) => {
    log.push(`${label} on ${context.static ? "static " : ""}${context.kind} ${String(context.name)}`);
    accesses[label] = context.access;
    context.metadata[label] = context.private;
    context.addInitializer(function (this: any) { log.push(`extra ${label} ${typeof this}`); });
    if (context.kind === "field") return (initial: string) => (log.push(`init ${label}`), initial + label);
    if (context.kind === "accessor") {
      return { get(this: any) { return `<${value.get.call(this)}>`; }, init: (initial: string) => initial + label };
    }
    if (context.kind !== "class") return function (this: any, ...args: any[]) { return `${label}(${value.apply(this, args)})`; };
  };
}
const key = (name: string): any => (log.push(`key ${name}`), name);

class Base { inherited() { return "base"; } }

@trace("A") @trace("B")
class Sample extends Base {
  @trace("c") @trace("d") field = "f";
  @trace("e") [key("computed")]() { return "m"; }
  @trace("f") static count = "s";
  @trace("g") accessor item = "i";
  @trace("h") get value() { return "v"; }
  @trace("i") set value(it: string) { log.push(`set ${it}`); }
  @trace("j") #method() { return this.inherited(); }
  @trace("k") #field = "p";
  @trace("l") accessor #item = "q";
  @trace("m") static make() { return this.name; }
  @trace("n") get #getter() { return "g"; }
  accessor plain = 1;
  static accessor [key("shared")] = 2;
  constructor(public given: number) { super(); log.push("constructor"); }
  secrets() { this.#item += "!"; return [this.#method(), this.#field, this.#item, this.#getter]; }
}
flush("defined:");
const sample: any = new Sample(5);
sample.value = "x";
sample.plain++;
flush("constructed:");
console.log(sample.field, sample.computed(), Sample.count, sample.item, sample.value, Sample.make(), sample.plain, sample.given);
accesses.k.set(sample, "changed");
console.log(sample.secrets(), accesses.k.has({}), accesses.j.get(sample).call(sample), Object.keys(accesses.i), (Sample as any).shared);
console.log(Reflect.ownKeys(Sample.prototype), Object.keys(sample).sort(), JSON.stringify((Sample as any)[(Symbol as any).metadata]));

const tools = { suffix: "!", wrap(Class: any): any { const { suffix } = this; return class extends Class { static mark = suffix; }; } };
@tools.wrap
class Replaced { static self = this; static own() { return Replaced; } }
console.log((Replaced as any).mark, Replaced.self === Replaced, Replaced.own() === Replaced);
const Named = @trace("o") class {};
const make = (n: string) => class { @trace(n) x = ""; };
const [One, Two] = [make("1"), make("2")];
console.log(Named.name, new One().x, new Two().x);
try {
  class Wrong { @((() => 5) as any) method() {} }
} catch (error: any) {
  console.log(error.name);
}
