// Tests and suites. Each runs its children one after another, and reports them as they end.
"use strict";

const { AsyncLocalStorage } = require("async_hooks");
const { AbortController } = require("internal/abort");
const { unsupported } = require("internal/errors");
const report = require("internal/test/report");
const { validateFunction } = require("internal/validators");
const { now } = require("native/scheduling");
const { clearTimeout, setTimeout } = require("timers");

const HOOKS = ["after", "afterEach", "before", "beforeEach"];

/** The test or suite whose code is running, also in what that code has scheduled. */
const running = new AsyncLocalStorage();

/** Calls a test's function or a hook. One with a second parameter tells its end by calling that. */
function call(body, context) {
  if (body.length < 2) return Promise.try(() => body.call(context, context));
  return new Promise((resolve, reject) => body.call(context, context, (error) => (error ? reject(error) : resolve())));
}

class Test {
  children = [];
  diagnostics = [];
  hooks = Object.fromEntries(HOOKS.map((kind) => [kind, []]));
  aborter = new AbortController();
  /** `{ error, isCancelled }`, for the first thing that went wrong. */
  failure;
  isOver = false;
  /** It is settled when the last child so far is over. */
  queue = Promise.resolve();
  #interruption = Promise.withResolvers();
  #context;

  constructor(parent, name, options, body) {
    if (options.expectFailure) throw unsupported("the option 'expectFailure' of a test");
    if (options.concurrency && options.concurrency !== 1) throw unsupported("tests that run concurrently");
    this.parent = parent;
    this.name = name;
    this.body = body;
    this.depth = parent === null ? -1 : parent.depth + 1;
    this.skip = options.skip;
    this.todo = options.todo ?? parent?.todo;
    this.plan = options.plan;
    this.signal = options.signal;
    this.timeout = options.timeout ?? parent?.timeout ?? Infinity;
  }

  get context() {
    return (this.#context ??= new (require("internal/test/context"))(this));
  }

  /** The arguments are a name, options and a function, any of which may be missing. */
  declare(Type, args, flags) {
    const body = args.find((each) => typeof each === "function");
    const options = { ...args.find((each) => typeof each === "object"), ...flags };
    const name = typeof args[0] === "string" ? args[0] : body?.name || "<anonymous>";
    if (this.isOver) throw new Error(`The test "${name}" was declared after its parent had finished`);
    const child = new Type(this, name, options, body ?? (() => {}));
    this.children.push(child);
    return this.schedule(child);
  }

  schedule(child) {
    this.queue = this.queue.then(() => this.runHooksOnce("before")).then(() => child.run());
    return this.queue;
  }

  addHook(kind, hook, options) {
    validateFunction(hook, "fn");
    this.hooks[kind].push((context) => this.#within(options ?? {}, () => call(hook, context)));
  }

  /** A hook that fails before the children cancels them. */
  async runHooksOnce(kind) {
    try {
      for (const hook of this.hooks[kind].splice(0)) await hook(this.context);
    } catch (error) {
      this.failure ??= { error };
      this.cancelChildren();
    }
  }

  /** Stops waiting for the test, whose code may still go on. */
  interrupt(error, isCancelled) {
    if (this.isOver) return;
    this.failure ??= { error, isCancelled };
    this.#interruption.resolve();
  }

  cancelChildren() {
    for (const child of this.children) {
      child.interrupt("test did not finish before its parent and was cancelled", true);
    }
  }

  async #within({ timeout = Infinity, signal }, work) {
    signal?.throwIfAborted();
    const { promise, reject } = Promise.withResolvers();
    const expire = () => {
      const reason = `test timed out after ${timeout}ms`;
      this.failure ??= { error: reason, isCancelled: true };
      reject(reason);
    };
    const abort = () => reject(signal.reason);
    const timer = timeout === Infinity ? undefined : setTimeout(expire, timeout);
    signal?.addEventListener("abort", abort);
    try {
      await Promise.race([work(), promise]);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    }
  }

  /** From the root down. */
  get ancestors() {
    return this.parent === null ? [] : [...this.parent.ancestors, this.parent];
  }

  async #attempt(work) {
    try {
      await Promise.race([running.run(this, work), this.#interruption.promise]);
    } catch (error) {
      this.failure ??= { error };
    }
  }

  async #runEach(kind, owners) {
    for (const hook of owners.flatMap((owner) => owner.hooks[kind])) await hook(this.context);
  }

  async perform() {
    await this.#attempt(async () => {
      await this.#runEach("beforeEach", this.ancestors);
      await this.#within(this, () => call(this.body, this.context));
      this.context.checkPlan();
    });
    this.cancelChildren();
    await this.queue;
    await this.#runEach("afterEach", this.ancestors.toReversed()).catch((error) => (this.failure ??= { error }));
  }

  async run() {
    const start = now();
    if (!this.skip && this.failure === undefined) {
      await this.perform();
      await this.runHooksOnce("after");
    }
    this.#context?.mock.reset();
    this.aborter.abort();
    this.isOver = true;
    const failed = this.children.filter((child) => child.failure !== undefined && !child.todo).length;
    if (failed > 0) this.failure ??= { isInherited: true };
    report.result(this, now() - start);
  }
}

/** Its function runs at once, and only declares. */
class Suite extends Test {
  isSuite = true;
  #turn = Promise.withResolvers();
  #declared;

  constructor(...args) {
    super(...args);
    this.queue = this.#turn.promise;
    if (this.skip) return;
    this.#declared = running.run(this, () => Promise.try(this.body, this.context));
    this.#declared = this.#declared.catch((error) => this.interrupt(error, false));
  }

  /** Nobody can wait for a child here, since none starts before the suite is declared. */
  schedule(child) {
    super.schedule(child);
    return Promise.resolve();
  }

  interrupt(error, isCancelled) {
    super.interrupt(error, isCancelled);
    this.cancelChildren();
  }

  async perform() {
    await this.#declared;
    this.#turn.resolve();
    await this.queue;
  }
}

module.exports = { HOOKS, Suite, Test, running };
