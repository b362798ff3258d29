// A heap that is wide enough to be marked by several threads, with the kinds of cell that only the script's thread
// traces: collections, closures with feedback, weak entries whose keys other threads find, and rare shapes.
const notes = new WeakMap();
function tree(depth, id) {
  if (depth > 0) return { left: tree(depth - 1, 2 * id), right: tree(depth - 1, 2 * id + 1) };
  const leaf = { [`key${id % 300}`]: id, text: `leaf number ${id} of a tree ` + "that is linked, not copied ".repeat(2) };
  if (id % 16 === 0) leaf.map = new Map([[id, { get: () => [id] }]]);
  if (id % 4 === 0) {
    const inner = {};
    notes.set(leaf, { inner });
    notes.set(inner, [id]);
  }
  return leaf;
}
function total(node, id) {
  if (node.left) return total(node.left, 2 * id) + total(node.right, 2 * id + 1);
  const noted = notes.has(node) ? notes.get(notes.get(node).inner)[0] : 0;
  return node[`key${id % 300}`] + node.text.length + (node.map?.get(id).get()[0] ?? 0) + noted;
}
const trees = [];
for (let round = 0; round < 12; round++) {
  trees[round % 4] = tree(13, round + 1);
  if (round % 4 === 3) console.log(trees.map((root, i) => total(root, round - 2 + i)).join());
}
