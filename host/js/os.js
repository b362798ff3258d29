// `node:os`
"use strict";

const { codedError } = require("internal/errors");
const machine = require("internal/machine");
const { numbers } = require("internal/signals");
const lacking = require("internal/util/lacking");
const native = require("native/process");
const process = require("process");

const TYPES = { linux: "Linux", macos: "Darwin" };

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

const errno = Object.fromEntries(native.errors().map(([number, code]) => [code, number]));

module.exports = {
  EOL: "\n",
  arch: () => process.arch,
  availableParallelism: () => native.cores(),
  constants: {
    dlopen: { RTLD_LAZY: 1, RTLD_NOW: 2, RTLD_GLOBAL: 256, RTLD_LOCAL: 0, RTLD_DEEPBIND: 8 },
    errno: { ...errno, EOPNOTSUPP: errno.ENOTSUP, EWOULDBLOCK: errno.EAGAIN },
    priority: {
      PRIORITY_LOW: 19,
      PRIORITY_BELOW_NORMAL: 10,
      PRIORITY_NORMAL: 0,
      PRIORITY_ABOVE_NORMAL: -7,
      PRIORITY_HIGH: -14,
      PRIORITY_HIGHEST: -20,
    },
    signals: numbers,
  },
  cpus: machine.processors,
  devNull: "/dev/null",
  endianness: () => "LE",
  freemem: () => machine.memoryBytes("MemAvailable"),
  homedir: () => process.env.HOME || native.home(),
  hostname: () => native.uname()[0],
  loadavg: machine.load,
  machine: () => (native.system === "macos" ? process.arch : native.machine),
  platform: () => process.platform,
  release: () => native.uname()[1],
  tmpdir,
  totalmem: () => machine.memoryBytes("MemTotal"),
  type: () => TYPES[native.system],
  uptime: machine.uptime,
  userInfo,
  version: () => native.uname()[2],
  ...lacking("os", "getPriority networkInterfaces setPriority"),
};
