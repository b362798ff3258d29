const readline = require("node:readline");
const { createInterface, Readline } = require("node:readline/promises");
const { PassThrough, Readable, Writable } = require("node:stream");

const show = (...values) => console.log(JSON.stringify(values));

function screen() {
  const output = new Writable({
    write(chunk, _encoding, done) {
      output.text += chunk;
      done();
    },
  });
  return Object.assign(output, { text: "", columns: 20 });
}

async function lines() {
  const chunks = ["a\r", "\nb\rc\n\nd", "e", Buffer.of(0xe2, 0x82), Buffer.of(0xac), "\u2028f\r\nlast"];
  show(await Array.fromAsync(readline.createInterface({ input: Readable.from(chunks), crlfDelay: Infinity })));

  let produced = 0;
  const input = new Readable({
    read() {
      setImmediate(() => this.push(produced++ < 50 ? "some line\n".repeat(5000) : null));
    },
  });
  let count = 0;
  for await (const line of readline.createInterface(input)) {
    if (count === 0) {
      await new Promise((resolve) => setTimeout(resolve, 20));
      show(line, produced < 10);
    }
    count++;
  }
  show(count);
}

async function questions() {
  const input = new PassThrough();
  const output = screen();
  const dialogue = createInterface({ input, output });
  for (const type of ["line", "pause", "resume", "close"]) dialogue.on(type, (...args) => show(type, ...args));
  const answer = dialogue.question("name? ");
  input.write("me\nmore\n");
  show(await answer);
  const controller = new AbortController();
  const unanswered = dialogue.question("age? ", { signal: controller.signal });
  controller.abort();
  await unanswered.catch((error) => show(error.code));
  dialogue.pause().prompt();
  dialogue.close();
  await dialogue.question("late").catch((error) => show(error.code));
  readline.cursorTo(output, 1, 2);
  readline.moveCursor(output, -1, 3);
  readline.clearLine(output, 0);
  await new Readline(output).cursorTo(4).clearScreenDown().commit();
  show(output.text);
}

async function editing() {
  const input = new PassThrough();
  const output = screen();
  const completer = (typed) => [["hello", "help"].filter((word) => word.startsWith(typed)), typed];
  const editor = readline.createInterface({ input, output, terminal: true, completer });
  editor.on("line", show).on("close", () => show("closed", editor.history));
  editor.prompt();
  const press = async (keys) => {
    for (const key of keys) await new Promise((resolve) => input.write(key, () => setImmediate(resolve)));
  };
  await press([..."ab", "\x1b[D", "€", "\x05", "\x7f", "\r", "\n"]);
  show(output.text);
  await press([..."one two", "\x17", "\x01", "\x1b[3~", "\r", "\x1b[A", "\x1b[A", "!", "\r", "h", "\t"]);
  show(editor.line, editor.getCursorPos());
  await press(["\x15", "\x04"]);

  const keyboard = new PassThrough();
  readline.emitKeypressEvents(keyboard);
  keyboard.on("keypress", show).write("A1é\x03\x1bx\x1b[1;5C\x1bOP\x1b[15~\x1b[Z ");
}

lines().then(questions).then(editing);
