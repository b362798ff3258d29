// `node:os`
"use strict";

const { codedError, unsupported } = require("internal/errors");
const machine = require("internal/machine");
const { numbers } = require("internal/signals");
const native = require("native/process");
const process = require("process");

function tmpdir() {
  const { TMPDIR, TMP, TEMP } = process.env;
  return (TMPDIR || TMP || TEMP || "/tmp").replace(/(?<=.)\/$/, "");
}

function userInfo(options) {
  const user = machine.user(process.geteuid());
  if (user === undefined) throw codedError(Error, "ERR_SYSTEM_ERROR", "The process's user has no entry in /etc/passwd");
  if (options?.encoding === undefined) return user;
  for (const key of ["username", "homedir", "shell"]) {
    const bytes = require("buffer").Buffer.from(user[key]);
    user[key] = options.encoding === "buffer" ? bytes : bytes.toString(options.encoding);
  }
  return user;
}

function lacking(name) {
  return () => {
    throw unsupported(`os.${name}`);
  };
}

module.exports = {
  EOL: "\n",
  arch: () => process.arch,
  availableParallelism: () => native.cores(),
  constants: {
    errno: Object.fromEntries(native.errors().map(([number, code]) => [code, number])),
    signals: numbers,
  },
  cpus: machine.processors,
  devNull: "/dev/null",
  endianness: () => "LE",
  freemem: () => machine.memoryBytes("MemAvailable"),
  getPriority: lacking("getPriority"),
  homedir: () => process.env.HOME || native.home(),
  hostname: () => native.uname()[0],
  loadavg: machine.load,
  machine: () => native.machine,
  networkInterfaces: lacking("networkInterfaces"),
  platform: () => process.platform,
  release: () => native.uname()[1],
  setPriority: lacking("setPriority"),
  tmpdir,
  totalmem: () => machine.memoryBytes("MemTotal"),
  type: () => "Linux",
  uptime: machine.uptime,
  userInfo,
  version: () => native.uname()[2],
};
