// What the system tells of a file: `Stats` and `Dirent`.
"use strict";

const constants = require("internal/fs/constants");

const TESTS = {
  isBlockDevice: constants.S_IFBLK,
  isCharacterDevice: constants.S_IFCHR,
  isDirectory: constants.S_IFDIR,
  isFIFO: constants.S_IFIFO,
  isFile: constants.S_IFREG,
  isSocket: constants.S_IFSOCK,
  isSymbolicLink: constants.S_IFLNK,
};
const COUNTS = ["dev", "mode", "nlink", "uid", "gid", "rdev", "blksize", "ino", "size", "blocks"];
const TIMES = ["atime", "mtime", "ctime", "birthtime"];

function addTests(Class, typeOf) {
  for (const [name, type] of Object.entries(TESTS)) {
    Class.prototype[name] = function () {
      return typeOf(this) === type;
    };
  }
}

class Stats {}
class BigIntStats extends Stats {}

addTests(Stats, (stats) => Number(stats.mode) & constants.S_IFMT);

for (const name of TIMES) {
  const keep = (stats, value) =>
    Object.defineProperty(stats, name, { value, writable: true, enumerable: true, configurable: true })[name];
  Object.defineProperty(Stats.prototype, name, {
    get() {
      return keep(this, new Date(Math.round(Number(this[`${name}Ms`]))));
    },
    set(value) {
      keep(this, value);
    },
    enumerable: true,
    configurable: true,
  });
}

/** After the counts, `fields` has seconds and nanoseconds for each time. The last also stands for that of birth. */
function statsOf(fields, options) {
  const isBig = Boolean(options?.bigint);
  const stats = isBig ? new BigIntStats() : new Stats();
  COUNTS.forEach((name, index) => (stats[name] = isBig ? BigInt(fields[index]) : Number(fields[index])));
  TIMES.forEach((name, index) => {
    const place = Math.min(COUNTS.length + 2 * index, fields.length - 2);
    if (isBig) {
      stats[`${name}Ns`] = BigInt(fields[place]) * 1_000_000_000n + BigInt(fields[place + 1]);
      stats[`${name}Ms`] = stats[`${name}Ns`] / 1_000_000n;
    } else {
      stats[`${name}Ms`] = Number(fields[place]) * 1e3 + fields[place + 1] / 1e6;
    }
  });
  return stats;
}

const TYPE = Symbol("type");

class Dirent {
  constructor(name, type, parentPath) {
    this.name = name;
    this.parentPath = parentPath;
    this[TYPE] = type;
  }
}

addTests(Dirent, (entry) => entry[TYPE]);

module.exports = { Dirent, Stats, statsOf };
