export const jsx = (type: string, props: object, key?: string) => JSON.stringify([type, props, key]);
export const jsxs = jsx;
