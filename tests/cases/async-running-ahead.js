// An `await` may go straight on only where its job would be the next. Each scenario is warmed up with an empty queue,
// and then runs beside chains of jobs that start at each of its steps, which shows any job too many or too few.
let log = [];
let disturbAt = -1;
let steps = 0;

function ticker(name, count) {
  let chain = Promise.resolve();
  for (let i = 0; i < count; i++) chain = chain.then(() => log.push(name + i));
}

function note(text) {
  log.push(text);
  if (steps++ === disturbAt) ticker("t", 9);
}

async function immediate(x) {
  note("immediate");
  return x;
}

async function late(x) {
  note("late");
  await null;
  note("late again");
  return x;
}

async function failing(x) {
  await x;
  note("failing");
  throw x;
}

async function* counter(n) {
  try {
    for (let i = 0; i < n; i++) {
      note("yield");
      yield i % 2 ? Promise.resolve(i) : i;
    }
  } finally {
    await null;
    note("closed");
  }
}

const thenable = (x) => ({
  then(resolve) {
    note("then");
    resolve(x);
  },
});

const scenarios = {
  async values() {
    for (const value of [1, { a: 1 }, Promise.resolve(2), thenable(3), new Map(), { then: 4 }]) {
      note(typeof (await value));
    }
  },
  async results() {
    for (const value of [1, { a: 1 }, Promise.resolve(2), thenable(3)]) {
      note(typeof (await immediate(value)));
      note(typeof (await late(value)));
    }
  },
  async "not awaited at once"() {
    const first = late(1);
    note(first instanceof Promise);
    const second = immediate(2);
    note(second instanceof Promise);
    note((await second) + (await first));
    const wrapper = (x) => {
      const promise = late(x);
      note(promise instanceof Promise);
      return promise;
    };
    note(await wrapper(3));
    note(await late.call(null, 4));
    note(await late.bind(null, 5)());
    note(await late(await late(6)));
  },
  async recursion() {
    async function walk(n) {
      if (n === 0) return 0;
      const side = walk(0);
      note(side instanceof Promise);
      return 1 + (await walk(n - 1));
    }
    note(await walk(3));
  },
  async rejections() {
    try {
      await failing(1);
    } catch (error) {
      note("caught " + error);
    } finally {
      note(await late(2));
    }
    note(await failing(3).catch((error) => error));
  },
  async "getter and proxy"() {
    const getter = {
      get then() {
        note("get then");
        return undefined;
      },
    };
    const proxy = new Proxy({}, { get: (_, key) => note("trap " + String(key)) });
    for (const value of [getter, proxy]) note((await late(value)) === value);
  },
  async "odd promises"() {
    class Derived extends Promise {}
    const mute = Object.assign(Promise.resolve(1), { then: undefined });
    note(await Derived.resolve(1));
    note(await mute);
    note(await immediate(mute));
    note(typeof (await Reflect.construct(Map, [], Promise).constructor));
  },
  async generators() {
    for await (const x of counter(3)) note(x);
    for await (const x of counter(3)) if (x === 1) break;
    for await (const x of [1, Promise.resolve(2), thenable(3)]) note(x);
    const outer = (async function* () {
      yield* counter(2);
      return late(7);
    })();
    for (let i = 0; i < 4; i++) note((await outer.next()).value);
  },
  async "requests that overlap"() {
    const generator = counter(4);
    const early = generator.next();
    note((await generator.next()).value);
    note((await early).value);
    note((await generator.return(late(9))).value);
    await generator.throw(5).catch(note);
  },
  async "generator that asks itself"() {
    const generator = (async function* () {
      await null;
      generator.next().then((result) => note("inner " + result.value));
      yield 1;
      note("second");
      yield 2;
      throw 3;
    })();
    note((await generator.next()).value);
    try {
      await generator.next();
    } catch (error) {
      note(error);
    }
  },
  async "own iterator"() {
    let i = 0;
    const iterator = {
      [Symbol.asyncIterator]: () => iterator,
      next: async () => ({ value: await late(i), done: i++ > 1 }),
    };
    for await (const x of iterator) note(x);
  },
  async combinators() {
    const items = () => [1, late(2), Promise.resolve(3), thenable(4), immediate(5)];
    note(await Promise.all(items()));
    note(await Promise.all([1, 2, 3]));
    note(JSON.stringify(await Promise.allSettled([Promise.reject(0), failing(6), ...items()])));
    note(await Promise.race(items().slice(1)));
    note(await Promise.any([Promise.reject(0), failing(6), late(7)]));
    note(await Promise.any([Promise.reject(0), failing(6)]).catch((error) => error.errors));
    note(await Promise.all([1, Promise.reject(8), failing(9)]).catch((error) => error));
    const noisy = (function* () {
      yield 1;
      ticker("n", 3);
      yield 2;
      ticker("m", 3);
    })();
    note(await Promise.all(noisy));
  },
  async methods() {
    note(await late(1).finally(() => note("finally")));
    note(await immediate(2).finally(() => late(0)));
    await failing(3).finally(() => thenable(0)).then(note, note);
    await late(4).finally(() => failing(5)).catch(note);
    const shared = new Promise((resolve, reject) => [resolve(late(6)), reject(0), resolve(0)]);
    for (const name of "abc") shared.then(() => note(name), note);
    note(await shared);
  },
};

async function run(scenario, at) {
  log = [];
  steps = 0;
  disturbAt = at;
  await scenario();
  log.push("end");
  for (let i = 0; i < 10; i++) await null;
  return log.join();
}

function hash(text) {
  let sum = 0;
  for (let i = 0; i < text.length; i++) sum = (sum * 31 + text.charCodeAt(i)) | 0;
  return sum;
}

async function runAll(title) {
  console.log(title);
  for (const [name, scenario] of Object.entries(scenarios)) {
    const quiet = await run(scenario, -1);
    const count = steps;
    let disturbed = "";
    for (let at = 0; at < count; at++) disturbed += await run(scenario, at);
    console.log(`  ${name}: ${quiet} ${hash(disturbed)}`);
  }
}

// Each `await` starts a new stack, however deep the calls were.
async function descend(n) {
  await null;
  return n === 0 ? 0 : 1 + (await descend(n - 1));
}

// The caller has read the promise's `constructor` by the time that its callee goes on.
async function replaceConstructor() {
  async function inner() {
    await null;
    Object.defineProperty(Promise.prototype, "constructor", { get: () => (note("constructor"), Promise) });
    return 1;
  }
  async function outer() {
    note(await inner());
    return 2;
  }
  note(await outer());
}

(async () => {
  for (let round = 0; round < 60; round++) for (const scenario of Object.values(scenarios)) await run(scenario, -1);
  await runAll("warm");
  console.log(await descend(50_000));

  let isLooking = true;
  Object.defineProperty(Object.prototype, "then", {
    configurable: true,
    get() {
      if (isLooking) note("inherited");
    },
  });
  await runAll("every object is asked for `then`");
  isLooking = false;
  delete Object.prototype.then;

  const then = Promise.prototype.then;
  Promise.prototype.then = function (...handlers) {
    log.push("patched");
    return then.apply(this, handlers);
  };
  await runAll("`then` is replaced");
  Promise.prototype.then = then;

  console.log(await run(replaceConstructor, -1));
  await runAll("`constructor` is a getter");
})();
