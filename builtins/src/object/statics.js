// The methods of Object that copy or list properties. Each call site gets its own feedback on the shapes that it sees.

// 20.1.2.1. The first two sources have feedback of their own.
export function assign(target, first, second, ...others) {
  const object = $toObject(target);
  $assign(object, first);
  $assign(object, second);
  for (let index = 0; index < others.length; index++) $assign(object, others[index]);
  return object;
}

// 20.1.2.5
export function entries(object) {
  return $ownEntries(object);
}

// 20.1.2.19
export function keys(object) {
  return $ownKeys(object);
}

// 20.1.2.24
export function values(object) {
  return $ownValues(object);
}
