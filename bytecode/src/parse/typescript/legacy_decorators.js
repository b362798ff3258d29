// What oxc's translation of `experimentalDecorators` calls. This text is added to each source that has some.
// oxlint-disable no-unused-vars

/** With no key, it decorates a class. A null descriptor stands for that of a method, and none for a field. */
function $decorate$(decorators, target, key, descriptor) {
  const { Object, Reflect } = globalThis;
  const isClass = arguments.length < 3;
  if (descriptor === null) descriptor = Object.getOwnPropertyDescriptor(target, key);
  if (typeof Reflect.decorate === "function") {
    if (isClass) return Reflect.decorate(decorators, target);
    descriptor = Reflect.decorate(decorators, target, key, descriptor);
  } else {
    for (const decorator of decorators.toReversed().filter(Boolean)) {
      if (isClass) target = decorator(target) || target;
      else descriptor = decorator(target, key, descriptor) || descriptor;
    }
    if (isClass) return target;
  }
  if (descriptor) Object.defineProperty(target, key, descriptor);
  return descriptor;
}

function $decorateParam$(index, decorator) {
  return (target, key) => void decorator(target, key, index);
}

/** Metadata needs a package that gives `Reflect` this function, as it does with tsc. */
function $decorateMetadata$(key, value) {
  return globalThis.Reflect.metadata?.(key, value);
}
