// What the interfaces of `readline` and `readline/promises` share: all but the form of `question`.
"use strict";

const { nextTick, now } = require("native/scheduling");
const EventEmitter = require("events");
const { EventIterator, Subscriptions, abortError } = require("internal/events/waiting");
const { validateAbortSignal, validateArray, validateInteger, validateString } = require("internal/validators");
const { StringDecoder } = require("string_decoder");

const errors = () => require("internal/errors");

/** The method behind `question`. */
const ASK = Symbol("ask");
const LEAST_CRLF_DELAY = 100;
/** With more lines than this waiting for an iterator, the input is paused. */
const MAX_WAITING_LINES = 1024;
const OTHER_LINE_ENDINGS = /\r\n?|[\u2028\u2029]/g;

function optionsOf(input, output, completer, terminal) {
  const options = input?.input ? input : { input, output, completer, terminal };
  if (options.completer !== undefined && typeof options.completer !== "function") {
    throw errors().invalidArgValue("completer", options.completer);
  }
  if (options.history !== undefined) validateArray(options.history, "history");
  if (options.historySize !== undefined && !(options.historySize >= 0)) {
    throw errors().outOfRange("historySize", ">= 0", options.historySize);
  }
  if (options.tabSize !== undefined) validateInteger(options.tabSize, "tabSize", 1, 2 ** 32 - 1);
  validateAbortSignal(options.signal, "options.signal");
  return options;
}

class BaseInterface extends EventEmitter {
  #decoder = new StringDecoder();
  /** The start of a line whose end has not come. */
  #partial = "";
  /** When a chunk ended in a carriage return, if the last one did. */
  #returnTime = null;
  /** `{ answer, prompt }` while a question is open. The prompt is the one to go back to. */
  #question = null;
  #editor = null;
  #iterator = null;
  #subscriptions = new Subscriptions();

  constructor(...args) {
    super();
    const options = optionsOf(...args);
    const { input, output, signal } = options;
    this.input = input;
    this.output = output;
    this.terminal = Boolean(options.terminal ?? output?.isTTY);
    this.completer = options.completer;
    this.crlfDelay = Math.max(LEAST_CRLF_DELAY, options.crlfDelay || 0);
    this.escapeCodeTimeout = options.escapeCodeTimeout;
    this.tabSize = options.tabSize ?? 8;
    this.history = options.history ?? [];
    this.historySize = options.historySize ?? 30;
    this.removeHistoryDuplicates = Boolean(options.removeHistoryDuplicates);
    this.line = "";
    this.cursor = 0;
    this.paused = false;
    this.closed = undefined;
    this._prompt = options.prompt ?? "> ";

    this.#subscriptions.add(input, "error", (error) => this.emit("error", error));
    this.#subscriptions.add(input, "end", () => this.#end());
    if (this.terminal) this.#attachToTerminal();
    else this.#subscriptions.add(input, "data", (chunk) => this.#split(chunk));
    if (signal?.aborted) nextTick(() => this.close());
    else if (signal) this.#subscriptions.add(signal, "abort", () => this.close());
    input.resume();
  }

  #attachToTerminal() {
    const Editor = require("internal/readline/editor");
    this.#editor = new Editor(this, (line) => this.#deliver(line));
    require("internal/readline/keys").emitKeypressEvents(this.input, this);
    this.#subscriptions.add(this.input, "keypress", (text, key) => this._ttyWrite(text, key));
    if (this.output?.on) this.#subscriptions.add(this.output, "resize", () => this._refreshLine());
    this.input.setRawMode?.(true);
  }

  /** Only the new text is searched, so a long line takes no more than its length. */
  #split(chunk) {
    let text = this.#decoder.write(chunk);
    if (text === "") return;
    const continuesEnding = this.#returnTime !== null && text[0] === "\n" && now() - this.#returnTime <= this.crlfDelay;
    this.#returnTime = text.endsWith("\r") ? now() : null;
    if (text.includes("\r") || text.includes("\u2028") || text.includes("\u2029")) {
      text = text.replace(OTHER_LINE_ENDINGS, "\n");
    }
    const lines = (continuesEnding ? text.slice(1) : text).split("\n");
    lines[0] = this.#partial + lines[0];
    this.#partial = lines.pop();
    for (let i = 0; i < lines.length; i++) this.#deliver(lines[i]);
  }

  #deliver(line) {
    if (this.#question === null) this.emit("line", line);
    else this.#closeQuestion().answer(line);
  }

  #end() {
    const rest = this.terminal ? this.line : this.#partial;
    if (rest !== "") this.emit("line", rest);
    this.close();
  }

  #checkOpen() {
    if (this.closed) throw errors().codedError(Error, "ERR_USE_AFTER_CLOSE", "readline was closed");
  }

  /** Calls `answer` with the next line, or `cancel` with an error if `signal` is aborted first. */
  [ASK](query, signal, answer, cancel) {
    validateAbortSignal(signal, "options.signal");
    if (signal?.aborted) {
      cancel?.(abortError(signal));
      return;
    }
    this.#checkOpen();
    if (this.#question === null) {
      const subscriptions = new Subscriptions();
      this.#question = { answer, prompt: this._prompt, subscriptions };
      const abort = () => {
        this.#closeQuestion();
        this.clearLine();
        cancel?.(abortError(signal));
      };
      if (signal) subscriptions.add(signal, "abort", abort);
      this.setPrompt(query);
    }
    this.prompt();
  }

  #closeQuestion() {
    const question = this.#question;
    this.#question = null;
    question.subscriptions.clear();
    this.setPrompt(question.prompt);
    return question;
  }

  get columns() {
    return this.output?.columns || Infinity;
  }

  setPrompt(prompt) {
    this._prompt = prompt;
  }

  getPrompt() {
    return this._prompt;
  }

  prompt(preservesCursor) {
    if (this.paused) this.resume();
    if (!this.terminal) {
      this._writeToOutput(this._prompt);
      return;
    }
    if (!preservesCursor) this.cursor = 0;
    this._refreshLine();
  }

  /** Takes `data` as if it had come from the input. */
  write(data, key) {
    this.#checkOpen();
    if (this.paused) this.resume();
    if (this.terminal) this._ttyWrite(data, key);
    else if (data !== undefined) this.#split(data);
  }

  pause() {
    this.#checkOpen();
    if (this.paused) return this;
    this.input.pause();
    this.paused = true;
    this.emit("pause");
    return this;
  }

  resume() {
    this.#checkOpen();
    if (!this.paused) return this;
    this.input.resume();
    this.paused = false;
    this.emit("resume");
    return this;
  }

  close() {
    if (this.closed) return;
    this.pause();
    if (this.terminal) this.input.setRawMode?.(false);
    this.closed = true;
    this.#subscriptions.clear();
    this.emit("close");
  }

  clearLine() {
    if (this.terminal) this.#editor.startNewLine();
    else this._writeToOutput("\r\n");
  }

  getCursorPos() {
    this.#editor ??= new (require("internal/readline/editor"))(this);
    return this.#editor.positionAt(this.cursor);
  }

  // Packages call and replace these three, to hide a password for instance.

  _writeToOutput(text) {
    validateString(text, "stringToWrite");
    this.output?.write(text);
  }

  _refreshLine() {
    this.#editor?.refresh();
  }

  _ttyWrite(text, key) {
    this.#editor.press(text, key);
  }

  [Symbol.asyncIterator]() {
    this.#iterator ??= new EventIterator(this, "line", { close: ["close"], highWaterMark: MAX_WAITING_LINES }, true);
    return this.#iterator;
  }

  [Symbol.dispose]() {
    this.close();
  }
}

function askWithPromise(query, options) {
  return new Promise((resolve, reject) => this[ASK](query, options?.signal, resolve, reject));
}

module.exports = { ASK, BaseInterface, askWithPromise };
