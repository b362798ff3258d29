// `util.parseArgs`
"use strict";

const { codedError, invalidArgType, invalidArgValue } = require("internal/errors");
const { validateArray, validateBoolean, validateObject, validateString } = require("internal/validators");

const refusal = (kind, message) => codedError(TypeError, `ERR_PARSE_ARGS_${kind}`, message);

function defaultArguments() {
  const { argv, execArgv } = require("process");
  return argv.slice(execArgv.some((option) => /^(-e|-p|--eval|--print)$/.test(option)) ? 1 : 2);
}

function validateOption(option, name) {
  validateObject(option, name);
  const { type, short, multiple = false, default: fallback } = option;
  if (type !== "string" && type !== "boolean") throw invalidArgType(`${name}.type`, "('string|boolean')", type);
  if (short !== undefined) {
    validateString(short, `${name}.short`);
    if (short.length !== 1) throw invalidArgValue(`${name}.short`, short, "must be a single character");
  }
  validateBoolean(multiple, `${name}.multiple`);
  if (fallback === undefined) return;
  if (multiple) validateArray(fallback, `${name}.default`);
  const validateValue = type === "string" ? validateString : validateBoolean;
  for (const value of multiple ? fallback : [fallback]) validateValue(value, `${name}.default`);
}

/** `options` is a map from long names. */
function tokenize(args, options) {
  const tokens = [];
  const longNameOf = (letter) => [...options].find(([, option]) => option.short === letter)?.[0] ?? letter;
  const takesValue = (name) => options.get(name)?.type === "string";
  let index = 0;

  function addOption(name, rawName, inline) {
    const token = { kind: "option", name, rawName, index, value: inline, inlineValue: undefined };
    if (inline !== undefined) token.inlineValue = true;
    else if (takesValue(name) && index + 1 < args.length)
      Object.assign(token, { value: args[++index], inlineValue: false });
    tokens.push(token);
  }

  /** In `-abc`, the first letter that takes a value has the rest as that. */
  function addShortOptions(letters) {
    for (let i = 0; i < letters.length; i++) {
      const name = longNameOf(letters[i]);
      addOption(name, `-${letters[i]}`, (takesValue(name) && letters.slice(i + 1)) || undefined);
      if (takesValue(name)) return;
    }
  }

  for (let isTerminated = false; index < args.length; index++) {
    const argument = args[index];
    if (isTerminated || !/^-./s.test(argument)) {
      tokens.push({ kind: "positional", index, value: argument });
    } else if (argument === "--") {
      tokens.push({ kind: "option-terminator", index });
      isTerminated = true;
    } else if (argument.startsWith("--")) {
      const [, name, value] = /^--(.[^=]*)(?:=(.*))?$/s.exec(argument);
      addOption(name, `--${name}`, value);
    } else {
      addShortOptions(argument.slice(1));
    }
  }
  return tokens;
}

function checkUse({ name, rawName, value, inlineValue }, option, allowsPositionals) {
  if (option === undefined) {
    const advice =
      ". To specify a positional argument starting with a '-', place it at the end of the command after '--', " +
      `as in '-- ${JSON.stringify(rawName)}`;
    throw refusal("UNKNOWN_OPTION", `Unknown option '${rawName}'${allowsPositionals ? advice : ""}`);
  }
  const invalid = (message) => refusal("INVALID_OPTION_VALUE", message);
  const forms = option.short ? `-${option.short}, --${name}` : `--${name}`;
  if (option.type === "string" && value === undefined) throw invalid(`Option '${forms} <value>' argument missing`);
  if (option.type === "boolean" && value !== undefined) throw invalid(`Option '${forms}' does not take an argument`);
  if (inlineValue === false && /^-./s.test(value)) {
    const examples = rawName.startsWith("--") ? `'${rawName}=-XYZ'` : `'--${name}=-XYZ' or '${rawName}-XYZ'`;
    throw invalid(
      `Option '${rawName}' argument is ambiguous.\nDid you forget to specify the option argument for '${rawName}'?\n` +
        `To specify an option argument starting with a dash use ${examples}.`,
    );
  }
}

function parseArgs(config = {}) {
  const args = config.args ?? defaultArguments();
  const strict = config.strict ?? true;
  const allowPositionals = config.allowPositionals ?? !strict;
  const allowNegative = config.allowNegative ?? false;
  validateArray(args, "args");
  for (const [name, flag] of Object.entries({
    strict,
    allowPositionals,
    allowNegative,
    tokens: config.tokens ?? false,
  })) {
    validateBoolean(flag, name);
  }
  validateObject(config.options ?? {}, "options");
  const options = new Map(Object.entries(config.options ?? {}));
  for (const [name, option] of options) validateOption(option, `options.${name}`);

  const values = { __proto__: null };
  const positionals = [];
  const tokens = tokenize(args, options);
  for (const token of tokens) {
    if (token.kind === "positional") {
      if (!allowPositionals) {
        const message = `Unexpected argument '${token.value}'. This command does not take positional arguments`;
        throw refusal("UNEXPECTED_POSITIONAL", message);
      }
      positionals.push(token.value);
    } else if (token.kind === "option") {
      const mayNegate = allowNegative && token.name.startsWith("no-") && token.value === undefined;
      const isNegated = mayNegate && (!strict || options.get(token.name.slice(3))?.type === "boolean");
      if (isNegated) token.name = token.name.slice(3);
      const option = options.get(token.name);
      if (strict) checkUse(token, option, allowPositionals);
      if (token.name === "__proto__") continue;
      const value = token.value ?? !isNegated;
      if (option?.multiple) (values[token.name] ??= []).push(value);
      else values[token.name] = value;
    }
  }
  for (const [name, option] of options) {
    if (option.default !== undefined) values[name] ??= option.default;
  }
  return config.tokens ? { values, positionals, tokens } : { values, positionals };
}

module.exports = parseArgs;
