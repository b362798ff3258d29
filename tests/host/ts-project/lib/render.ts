export const Fragment = (props: { children: string[] }) => props.children.join("");

export function h(type: any, props: object | null, ...children: unknown[]): string {
  if (typeof type === "function") return type({ ...props, children });
  const attributes = Object.entries(props ?? {}).map(([name, value]) => ` ${name}="${value}"`);
  return `<${type}${attributes.join("")}>${children.flat().join("")}</${type}>`;
}
