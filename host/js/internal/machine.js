// Reads the system's reports on the machine and on this process.
"use strict";

const { pageSize, report, tickMicroseconds } = require("native/process");

/** The text after `name:` in a report that has one such line for each fact. */
function fact(text, name) {
  return new RegExp(`^${name}\\s*:\\s*(.*)$`, "m").exec(text)?.[1];
}

/** The numbers of this process, by their place in the system's manual. Its name, the second, may hold spaces. */
function processField(place) {
  const text = report("process");
  return Number(text.slice(text.lastIndexOf(")") + 2).split(" ")[place - 3]);
}

function processors() {
  const descriptions = report("processors").split("\n\n");
  const lines = report("times").match(/^cpu\d+ .*$/gm) ?? [];
  return lines.map((line, index) => {
    const ticks = line.split(" ").slice(1);
    const [user, nice, sys, idle, , irq] = ticks.map((count) => (count * tickMicroseconds()) / 1000);
    const description = descriptions[index] ?? "";
    const speed = Math.round(fact(description, "cpu MHz") ?? 0);
    return { model: fact(description, "model name") ?? "unknown", speed, times: { user, nice, sys, idle, irq } };
  });
}

function user(uid) {
  const entries = report("users").split("\n");
  const fields = entries.map((line) => line.split(":")).find((entry) => entry[2] === String(uid));
  return fields && { uid, gid: Number(fields[3]), username: fields[0], homedir: fields[5], shell: fields[6] };
}

module.exports = {
  load: () => report("load").split(" ", 3).map(Number),
  memoryBytes: (name) => parseInt(fact(report("memory"), name), 10) * 1024,
  processors,
  processorTimes: () => ({
    user: processField(14) * tickMicroseconds(),
    system: processField(15) * tickMicroseconds(),
  }),
  residentBytes: () => processField(24) * pageSize(),
  umask: () => parseInt(fact(report("status"), "Umask"), 8),
  uptime: () => parseFloat(report("uptime")),
  user,
};
