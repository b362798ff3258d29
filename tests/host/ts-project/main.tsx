// JSX, legacy decorators, assigned fields and `paths`, as a tsconfig.json asks for them. Expected output: tsc, then Node.
import automatic from "./lib/automatic.js";
import { Fragment, h } from "@lib/render";

const Item = <T,>({ value }: { value: T }) => <li data-value={value}>&lt;{value}&nbsp;</li>;
console.log(<><ul hidden>{[1, 2].map((n) => <Item value={n} />)}</ul>
  text
</>, automatic);

const log: unknown[] = [];
(Reflect as any).metadata = (key: string, value: any) => () => void log.push(`${key}=${[value].flat().map((it) => it?.name)}`);
const note = (label: string): any => (_target: any, key?: string, detail?: any) => void log.push(`${label} ${key} ${typeof detail}`);
const doubled = (_target: any, _key: string, it: PropertyDescriptor) => ({ ...it, value: (n: number) => it.value(n) * 2 });
const sealed = (Class: any): any => class extends Class { isSealed = true; };

class Clock {}

@sealed
class Service {
  @note("field") name: string = "service";
  unset?: number;
  constructor(@note("parameter") private clock: Clock) {}
  @doubled add(n: number): number { return n + 1; }
  @note("static") static make(): void {}
}
console.log(log.join("\n"));
console.log(new Service(new Clock()).add(1), Object.keys(new Service(new Clock())));

class Base { set size(it: number) { console.log("setter", it); } }
new (class extends Base { size = 3; })();
