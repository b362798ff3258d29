// Line editing at a terminal. The text, the cursor and the history are properties of the interface, as programs expect.
"use strict";

const { now } = require("native/scheduling");
const { textWidth } = require("native/util");
const { clearScreenDown, cursorTo, moveCursor } = require("internal/readline/cursor");
const { stripVTControlCharacters } = require("internal/util/text");

/** Where the cursor is after `text` has been written, on a screen that has `columns`. */
function positionAfter(text, columns, tabSize) {
  let rows = 0;
  let cols = 0;
  for (const character of stripVTControlCharacters(text)) {
    if (character === "\n") {
      rows += Math.max(Math.ceil(cols / columns), 1);
      cols = 0;
    } else if (character === "\t") {
      cols += tabSize - (cols % tabSize);
    } else if (character >= " ") {
      const width = character <= "~" ? 1 : textWidth(character);
      // A wide character does not straddle two rows.
      cols += width === 2 && (cols + 1) % columns === 0 ? 3 : width;
    }
  }
  return { cols: cols % columns, rows: rows + Math.floor(cols / columns) };
}

function commonPrefix(words) {
  let prefix = words[0];
  for (const word of words) while (!word.startsWith(prefix)) prefix = prefix.slice(0, -1);
  return prefix;
}

/** The method of the editor for each key. */
const BINDINGS = {
  __proto__: null,
  backspace: "deleteLeft",
  delete: "deleteRight",
  down: "nextInHistory",
  end: "toEnd",
  home: "toStart",
  left: "left",
  right: "right",
  up: "previousInHistory",
  "ctrl+a": "toStart",
  "ctrl+b": "left",
  "ctrl+backspace": "deleteWordLeft",
  "ctrl+c": "interrupt",
  "ctrl+d": "deleteRightOrClose",
  "ctrl+delete": "deleteWordRight",
  "ctrl+e": "toEnd",
  "ctrl+f": "right",
  "ctrl+h": "deleteLeft",
  "ctrl+k": "killToEnd",
  "ctrl+l": "clearScreen",
  "ctrl+left": "wordLeft",
  "ctrl+n": "nextInHistory",
  "ctrl+p": "previousInHistory",
  "ctrl+right": "wordRight",
  "ctrl+u": "killToStart",
  "ctrl+w": "deleteWordLeft",
  "ctrl+y": "yank",
  "ctrl+z": "suspend",
  "meta+b": "wordLeft",
  "meta+backspace": "deleteWordLeft",
  "meta+d": "deleteWordRight",
  "meta+delete": "deleteWordRight",
  "meta+f": "wordRight",
};

class Editor {
  #owner;
  #submit;
  /** How many rows the cursor is below the start of the prompt. */
  #row = 0;
  #historyIndex = -1;
  /** The line as it was before the walk through the history. */
  #draft = "";
  #killed = "";
  #lastKeyName;
  #returnTime = 0;

  constructor(owner, submit) {
    this.#owner = owner;
    this.#submit = submit;
  }

  #send(sequence) {
    if (sequence !== "") this.#owner.output?.write(sequence);
  }

  positionAt(index) {
    const { line, columns, tabSize } = this.#owner;
    return positionAfter(this.#owner.getPrompt() + line.slice(0, index), columns, tabSize);
  }

  refresh() {
    const owner = this.#owner;
    const end = this.positionAt(owner.line.length);
    const cursor = this.positionAt(owner.cursor);
    this.#send(moveCursor(0, -this.#row) + cursorTo(0) + clearScreenDown());
    owner._writeToOutput(owner.getPrompt() + owner.line);
    // A terminal wraps only when the next character comes.
    if (end.cols === 0) owner._writeToOutput(" ");
    this.#send(cursorTo(cursor.cols) + moveCursor(0, cursor.rows - end.rows));
    this.#row = cursor.rows;
  }

  #moveTo(index) {
    const before = this.positionAt(this.#owner.cursor);
    const after = this.positionAt(index);
    this.#owner.cursor = index;
    if (before.rows === after.rows) this.#send(moveCursor(after.cols - before.cols, 0));
    else this.refresh();
  }

  /** Gives the text that was there. */
  #replace(start, end, text = "") {
    const owner = this.#owner;
    const removed = owner.line.slice(start, end);
    owner.line = owner.line.slice(0, start) + text + owner.line.slice(end);
    owner.cursor = start + text.length;
    if (removed !== "" || text !== "") this.refresh();
    return removed;
  }

  #insert(text) {
    const owner = this.#owner;
    if (owner.cursor < owner.line.length) {
      this.#replace(owner.cursor, owner.cursor, text);
      return;
    }
    owner.line += text;
    owner.cursor = owner.line.length;
    if (owner.columns !== Infinity && this.positionAt(owner.cursor).rows > this.#row) this.refresh();
    else owner._writeToOutput(text);
  }

  /** The index where the match of `pattern` starts, in the text before the cursor. */
  #back(pattern) {
    return this.#owner.line.slice(0, this.#owner.cursor).search(pattern);
  }

  #forward(pattern) {
    return this.#owner.cursor + pattern.exec(this.#owner.line.slice(this.#owner.cursor))[0].length;
  }

  #characterLeft = () => this.#back(/[^]?$/u);
  #characterRight = () => this.#forward(/^[^]?/u);
  #wordStart = () => this.#back(/(?:\w+|[^\w\s]+)?\s*$/);
  #wordEnd = () => this.#forward(/^(?:\w+|[^\w\s]+)?\s*/);

  left = () => this.#moveTo(this.#characterLeft());
  right = () => this.#moveTo(this.#characterRight());
  wordLeft = () => this.#moveTo(this.#wordStart());
  wordRight = () => this.#moveTo(this.#wordEnd());
  toStart = () => this.#moveTo(0);
  toEnd = () => this.#moveTo(this.#owner.line.length);
  deleteLeft = () => this.#replace(this.#characterLeft(), this.#owner.cursor);
  deleteRight = () => this.#replace(this.#owner.cursor, this.#characterRight());
  deleteWordLeft = () => this.#replace(this.#wordStart(), this.#owner.cursor);
  deleteWordRight = () => this.#replace(this.#owner.cursor, this.#wordEnd());
  deleteRightOrClose = () => (this.#owner.line === "" ? this.#owner.close() : this.deleteRight());
  killToStart = () => (this.#killed = this.#replace(0, this.#owner.cursor));
  killToEnd = () => (this.#killed = this.#replace(this.#owner.cursor, this.#owner.line.length));
  yank = () => this.#insert(this.#killed);
  interrupt = () => this.#owner.emit("SIGINT") || this.#owner.close();
  previousInHistory = () => this.#recall(1);
  nextInHistory = () => this.#recall(-1);

  clearScreen() {
    this.#send(cursorTo(0, 0) + clearScreenDown());
    this.refresh();
  }

  suspend() {
    const owner = this.#owner;
    if (owner.emit("SIGTSTP")) return;
    const process = require("process");
    process.once("SIGCONT", () => {
      owner.pause();
      owner.emit("SIGCONT");
      owner.input.setRawMode?.(true);
      this.refresh();
    });
    owner.input.setRawMode?.(false);
    process.kill(process.pid, "SIGTSTP");
  }

  /** Shows the next entry of the history that starts with what had been typed. */
  #recall(step) {
    const { history, line } = this.#owner;
    if (this.#historyIndex < 0) this.#draft = line;
    let index = this.#historyIndex + step;
    while (index in history && (!history[index].startsWith(this.#draft) || history[index] === line)) index += step;
    if (index < -1) return;
    this.#historyIndex = Math.min(index, history.length);
    this.#replace(0, line.length, history[index] ?? this.#draft);
  }

  #remember(line) {
    const { history, historySize, removeHistoryDuplicates } = this.#owner;
    this.#historyIndex = -1;
    if (historySize === 0 || line.trim() === "") return;
    if (removeHistoryDuplicates && history.includes(line)) history.splice(history.indexOf(line), 1);
    if (history[0] !== line) history.unshift(line);
    if (history.length > historySize) history.pop();
    this.#owner.emit("history", history);
  }

  startNewLine() {
    this.toEnd();
    this.#owner._writeToOutput("\r\n");
    this.#owner.line = "";
    this.#owner.cursor = 0;
    this.#row = 0;
  }

  #enter() {
    const { line } = this.#owner;
    this.#remember(line);
    this.startNewLine();
    this.#submit(line);
  }

  /** The first tab adds what all completions share, and a second one lists them. */
  #complete(isRepeated) {
    const owner = this.#owner;
    const apply = (error, [completions, stem] = []) => {
      if (error) owner._writeToOutput(`Tab completion error: ${require("internal/inspect").inspect(error)}`);
      const words = completions?.filter(Boolean) ?? [];
      if (words.length === 0) return;
      const prefix = commonPrefix(words);
      if (prefix.startsWith(stem) && prefix !== stem) {
        this.#insert(prefix.slice(stem.length));
      } else if (isRepeated) {
        owner._writeToOutput(`\r\n${words.join("  ")}\r\n\r\n`);
        this.#row = 0;
        this.refresh();
      }
    };
    const typed = owner.line.slice(0, owner.cursor);
    if (owner.completer.length === 2) {
      owner.completer(typed, apply);
      return;
    }
    const result = owner.completer(typed);
    if (typeof result?.then === "function") result.then((value) => apply(null, value), apply);
    else apply(null, result);
  }

  press(text, key) {
    const { name, ctrl, meta } = key ?? {};
    const previousName = this.#lastKeyName;
    this.#lastKeyName = name;
    const modifier = ctrl ? "ctrl+" : meta ? "meta+" : "";
    const action = BINDINGS[modifier + name];
    if (action !== undefined) {
      this[action]();
    } else if (modifier !== "" || name === "escape") {
      // The key has no meaning here.
    } else if (name === "return") {
      this.#returnTime = now();
      this.#enter();
    } else if (name === "enter") {
      if (previousName !== "return" || now() - this.#returnTime > this.#owner.crlfDelay) this.#enter();
    } else if (name === "tab" && this.#owner.completer) {
      this.#complete(previousName === "tab");
    } else if (typeof text === "string") {
      for (const [index, piece] of text.split(/\r\n|\n|\r/).entries()) {
        if (index > 0) this.#enter();
        if (piece !== "") this.#insert(piece);
      }
    }
  }
}

module.exports = Editor;
