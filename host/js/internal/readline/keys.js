// Turns what a terminal sends into `keypress` events.
// oxlint-disable no-control-regex
"use strict";

const { StringDecoder } = require("string_decoder");

/** How long an escape character waits to become the start of a sequence, in milliseconds. */
const ESCAPE_TIMEOUT = 500;

/** One key: a control sequence, or a character. Either may follow an escape, which stands for the meta key. */
const KEY = /\x1b{1,2}(?:\[\[?|O)[\d;]*[^\d;]|\x1b{0,2}[^]/gu;
const UNFINISHED = /\x1b{1,2}(?:(?:\[\[?|O)[\d;]{0,16})?$/;
const SEQUENCE = /^\x1b(?<meta>\x1b?)(?<introducer>\[\[?|O)(?<number>\d*)(?:;(?<modifiers>\d*))?(?<final>[^\d;])$/;

const NAMES_BY_LETTER = {
  A: "up",
  B: "down",
  C: "right",
  D: "left",
  E: "clear",
  F: "end",
  H: "home",
  P: "f1",
  Q: "f2",
  R: "f3",
  S: "f4",
  Z: "tab",
};
const NAMES_BY_NUMBER = {
  1: "home",
  2: "insert",
  3: "delete",
  4: "end",
  5: "pageup",
  6: "pagedown",
  7: "home",
  8: "end",
  200: "paste-start",
  201: "paste-end",
};
const FUNCTION_KEY_NUMBERS = [11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24];
const NAMES_BY_CHARACTER = {
  "\r": "return",
  "\n": "enter",
  "\t": "tab",
  "\b": "backspace",
  "\x7f": "backspace",
  "\x1b": "escape",
  " ": "space",
};

function nameOfSequence({ introducer, number, final }) {
  if (introducer === "[[" && /[A-E]/.test(final)) return `f${"ABCDE".indexOf(final) + 1}`;
  if (!"~^$".includes(final)) return NAMES_BY_LETTER[final.toUpperCase()];
  const index = FUNCTION_KEY_NUMBERS.indexOf(Number(number));
  return index < 0 ? NAMES_BY_NUMBER[number] : `f${index + 1}`;
}

function describeSequence(parts) {
  const { meta, introducer, number, modifiers, final } = parts;
  const isNumbered = "~^$".includes(final);
  const bits = Number(modifiers || (isNumbered ? 1 : number) || 1) - 1;
  return {
    name: nameOfSequence(parts) ?? "undefined",
    ctrl: Boolean(bits & 4) || final === "^",
    meta: Boolean(bits & 10) || meta !== "",
    shift: Boolean(bits & 1) || final === "$" || final === "Z",
    code: introducer + (isNumbered ? number : "") + final,
  };
}

function describeCharacter(sequence) {
  const meta = sequence.startsWith("\x1b");
  const character = sequence.replace(/^\x1b+(?=[^])/, "");
  const key = { name: NAMES_BY_CHARACTER[character], ctrl: false, meta, shift: /^[A-Z]$/.test(character) };
  if (key.name === undefined && character <= "\x1a") {
    return { ...key, name: String.fromCharCode(character.charCodeAt(0) + 96), ctrl: true };
  }
  return /^[\da-z]$/i.test(character) ? { ...key, name: character.toLowerCase() } : key;
}

function emitKeys(stream, text) {
  for (const [sequence] of text.matchAll(KEY)) {
    const parts = SEQUENCE.exec(sequence)?.groups;
    const key = { sequence, ...(parts ? describeSequence(parts) : describeCharacter(sequence)) };
    stream.emit("keypress", sequence.startsWith("\x1b") ? undefined : sequence, key);
  }
}

const decodedStreams = new WeakSet();

/** It reads `stream` only while something listens for `keypress`. */
function emitKeypressEvents(stream, owner = undefined) {
  if (decodedStreams.has(stream)) return;
  decodedStreams.add(stream);
  const { clearTimeout, setTimeout } = require("timers");
  const decoder = new StringDecoder();
  let held = "";
  let timer;

  function release() {
    const text = held;
    held = "";
    emitKeys(stream, text);
  }

  function onData(chunk) {
    if (stream.listenerCount("keypress") === 0) {
      stream.removeListener("data", onData);
      stream.on("newListener", onNewListener);
      return;
    }
    clearTimeout(timer);
    const text = held + decoder.write(chunk);
    held = UNFINISHED.exec(text)?.[0] ?? "";
    if (held !== "") timer = setTimeout(release, owner?.escapeCodeTimeout ?? ESCAPE_TIMEOUT);
    emitKeys(stream, text.slice(0, text.length - held.length));
  }

  function onNewListener(type) {
    if (type !== "keypress") return;
    stream.removeListener("newListener", onNewListener);
    stream.on("data", onData);
  }

  if (stream.listenerCount("keypress") > 0) stream.on("data", onData);
  else stream.on("newListener", onNewListener);
}

module.exports = { emitKeypressEvents };
