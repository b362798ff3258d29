// Applies the standard decorators of one class. This text is added to each source that has some, and
// `decorated_class.rs` shows the calls that it gets.

// oxlint-disable-next-line no-unused-vars
function $decorations$(classDecorators) {
  const { Object, Reflect, Symbol, TypeError } = globalThis;
  /** Where each kind of element has its function, in the descriptor of its property. */
  const SLOTS = { method: "value", getter: "get", setter: "set" };

  const elements = [];
  const instanceInitializers = [];
  const staticInitializers = [];
  const classInitializers = [];
  let metadata;
  let decorated;

  function checkFunction(value, what) {
    if (typeof value !== "function") throw new TypeError(`${what} must be a function`);
    return value;
  }

  function runAll(initializers, receiver) {
    for (const initializer of initializers) initializer.call(receiver);
  }

  /** Calls the decorators from the last to the first. `accept` takes each result that is not undefined. */
  function callEach(decorators, context, initializers, current, accept) {
    for (const decorator of decorators.toReversed()) {
      let isDone = false;
      const addInitializer = (initializer) => {
        if (isDone) throw new TypeError("Cannot add initializers after decoration has completed");
        initializers.push(checkFunction(initializer, "An initializer"));
      };
      const result = checkFunction(decorator, "A decorator")(current(), { ...context(), metadata, addInitializer });
      isDone = true;
      if (result !== undefined) accept(result);
    }
  }

  function contextOf({ kind, isStatic, name, privateAccess }) {
    const { has, get, set } = privateAccess ?? {
      has: (object) => name in object,
      get: (object) => object[name],
      set: (object, value) => void (object[name] = value),
    };
    const access = { has };
    if (kind !== "setter") access.get = get;
    if (kind !== "method" && kind !== "getter") access.set = set;
    return { kind, name, static: isStatic, private: privateAccess !== undefined, access };
  }

  function decorateElement(element, home) {
    const { kind, key, privateAccess } = element;
    const descriptor = (element.descriptor = Object.getOwnPropertyDescriptor(home, key));
    const current = () => (kind === "accessor" ? { get: descriptor.get, set: descriptor.set } : descriptor?.[SLOTS[kind]]);
    const accept = (result) => {
      if (kind === "field") {
        element.initializers.unshift(checkFunction(result, "The result of a field's decorator"));
      } else if (kind !== "accessor") {
        descriptor[SLOTS[kind]] = checkFunction(result, `The result of a ${kind}'s decorator`);
      } else if (typeof result !== "object" || result === null) {
        throw new TypeError("The result of an accessor's decorator must be an object");
      } else {
        const { get, set, init } = result;
        if (get !== undefined) descriptor.get = checkFunction(get, "'get'");
        if (set !== undefined) descriptor.set = checkFunction(set, "'set'");
        if (init !== undefined) element.initializers.unshift(checkFunction(init, "'init'"));
      }
    };
    const shared = element.isStatic ? staticInitializers : instanceInitializers;
    const initializers = kind in SLOTS ? shared : element.finishers;
    if (privateAccess !== undefined && kind === "method") Object.defineProperty(current(), "name", { value: element.name });
    callEach(element.decorators, () => contextOf(element), initializers, current, accept);
    if (privateAccess !== undefined) delete home[key];
    else if (kind !== "field") Object.defineProperty(home, key, descriptor);
  }

  return {
    add(kind, isStatic, decorators, written, privateAccess) {
      const [name] = Reflect.ownKeys({ [written]: 0 });
      const key = privateAccess === undefined ? name : Symbol(name);
      elements.push({ kind, isStatic, decorators, name, key, privateAccess, initializers: [], finishers: [] });
      return key;
    },

    keyOf: (index) => elements[index].key,

    apply(Class, name) {
      if (Symbol.metadata) metadata = Object.create(Object.getPrototypeOf(Class)[Symbol.metadata] ?? null);
      const turnOf = ({ kind, isStatic }) => (kind === "field" ? 2 : 0) + (isStatic ? 0 : 1);
      for (const element of elements.toSorted((a, b) => turnOf(a) - turnOf(b))) {
        decorateElement(element, element.isStatic ? Class : Class.prototype);
      }
      decorated = Class;
      const replace = (result) => (decorated = checkFunction(result, "The result of a class's decorator"));
      callEach(classDecorators, () => ({ kind: "class", name }), classInitializers, () => decorated, replace);
      if (metadata !== undefined) {
        const attributes = { writable: true, enumerable: true, configurable: true };
        Object.defineProperty(decorated, Symbol.metadata, { value: metadata, ...attributes });
      }
      runAll(staticInitializers, decorated);
      return decorated;
    },

    start: (instance) => runAll(instanceInitializers, instance),

    initialize(index, receiver, value) {
      const { initializers, isStatic } = elements[index];
      for (const initializer of initializers) value = initializer.call(isStatic ? decorated : receiver, value);
      return value;
    },

    finishField: (index, receiver) => runAll(elements[index].finishers, elements[index].isStatic ? decorated : receiver),

    get(index, receiver) {
      const { descriptor } = elements[index];
      return descriptor.get === undefined ? descriptor.value : descriptor.get.call(receiver);
    },

    set: (index, receiver, value) => elements[index].descriptor.set.call(receiver, value),

    finish() {
      runAll(classInitializers, decorated);
      return decorated;
    },
  };
}
