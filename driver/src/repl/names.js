// Gives a function that lists the names of a value's properties, with those that it inherits.
// oxlint-disable-next-line no-unused-expressions
(value) => {
  const MAX_PROTOTYPES = 100;
  const lists = [];
  // The own keys of a list are mostly its indices.
  const isList = typeof value === "string" || Array.isArray(value) || ArrayBuffer.isView(value);
  let object = isList ? Object.getPrototypeOf(value) : value;
  for (; object !== null && lists.length < MAX_PROTOTYPES; object = Object.getPrototypeOf(object)) {
    lists.push(Object.getOwnPropertyNames(object));
  }
  return lists.flat();
};
