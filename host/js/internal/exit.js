// The end of a program: its code, the events before it, and errors that nothing has caught.
"use strict";

const native = require("native/process");

let exitCode;
let isExiting = false;
let capture = null;

const process = () => require("process");

function setExitCode(code) {
  if (typeof code === "string" && code !== "" && Number.isInteger(Number(code))) code = Number(code);
  if (code !== undefined && code !== null) require("internal/validators").validateInteger(code, "code");
  exitCode = code ?? undefined;
}

function emitExit(usualCode) {
  if (isExiting) return;
  isExiting = true;
  process()._exiting = true;
  process().emit("exit", exitCode ?? usualCode);
}

function reallyExit(code) {
  native.exit(code & 0xff);
}

function exit(code) {
  if (code !== undefined) setExitCode(code);
  emitExit(0);
  process().reallyExit(exitCode ?? 0);
}

function beforeExit() {
  process().emit("beforeExit", exitCode ?? 0);
}

/** The host calls this when nothing is left to run, or something has failed. */
function end(usualCode, isFailure) {
  if (isFailure) exitCode = usualCode;
  emitExit(usualCode);
  reallyExit(exitCode ?? usualCode);
}

/** The engine gives a promise only with a rejection. The program goes on unless this throws. */
function handleUncaught(error, promise) {
  if (promise !== undefined && process().emit("unhandledRejection", error, promise)) return;
  const origin = promise === undefined ? "uncaughtException" : "unhandledRejection";
  process().emit("uncaughtExceptionMonitor", error, origin);
  if (capture !== null) capture(error);
  else if (isExiting || !process().emit("uncaughtException", error, origin)) throw error;
}

function listenForUncaught() {
  require("native/scheduling").handleUncaught(handleUncaught);
}

function setCapture(callback) {
  if (callback !== null) require("internal/validators").validateFunction(callback, "fn");
  capture = callback;
  listenForUncaught();
}

module.exports = {
  beforeExit,
  end,
  exit,
  getExitCode: () => exitCode,
  hasCapture: () => capture !== null,
  listenForUncaught,
  reallyExit,
  setCapture,
  setExitCode,
};
