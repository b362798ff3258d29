import { PassThrough } from "node:stream";
import inquirer from "inquirer";

const input = new PassThrough();
// Each answer is typed once its question is on the screen.
const keys = new Map([["Name?", "Adx\x7fa\n"], ["Colour?", "\x1b[B\n"], ["Sure?", "n\n"]]);
const newScreen = () => {
  const screen = new PassThrough();
  screen.on("data", (text) => {
    const question = [...keys.keys()].find((key) => text.includes(key));
    if (question === undefined) return;
    const typed = keys.get(question);
    keys.delete(question);
    setTimeout(() => input.write(typed), 50);
  });
  return screen;
};
const ask = (question) => inquirer.createPromptModule({ input, output: newScreen() })([question]);
console.log(await ask({ type: "input", name: "name", message: "Name?" }));
console.log(await ask({ type: "select", name: "colour", message: "Colour?", choices: ["red", "green"] }));
console.log(await ask({ type: "confirm", name: "sure", message: "Sure?" }));
