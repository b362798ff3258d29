import { transformAsync } from "@babel/core";

const foldSums = ({ types }) => ({
  visitor: {
    BinaryExpression: {
      exit(path) {
        const { confident, value } = path.evaluate();
        if (confident) path.replaceWith(types.valueToNode(value));
      },
    },
    FunctionDeclaration: (path) => path.scope.rename("width", "w"),
  },
});
const source = "export function area(width, { height = 2 * 3 } = {}) { return width * height + (1 + 2) }";
const { code, map } = await transformAsync(source, { plugins: [foldSums], sourceMaps: true, filename: "area.js" });
console.log(code, map.mappings);
await transformAsync("let a = ;", { highlightCode: false }).catch((error) => console.log(error.code, error.loc.column));
