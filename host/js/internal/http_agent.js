// `http.Agent`. Packages make one when they load, whether or not they will connect, so only connecting throws.
"use strict";

const EventEmitter = require("events");
const lacking = require("internal/util/lacking");

/** Gives the `Agent` and the `globalAgent` of `module`. It is no class, since packages call it on their own objects. */
function agents(module, defaultPort) {
  function Agent(options) {
    if (!(this instanceof Agent)) return new Agent(options);
    EventEmitter.call(this);
    this.options = { ...options };
    this.defaultPort = defaultPort;
    this.protocol = `${module}:`;
    this.keepAlive = options?.keepAlive ?? false;
    this.maxSockets = options?.maxSockets ?? Infinity;
    Object.assign(this, { freeSockets: {}, requests: {}, sockets: {} });
  }
  Object.setPrototypeOf(Agent.prototype, EventEmitter.prototype);
  Object.assign(Agent.prototype, lacking(`${module}.Agent`, "addRequest createConnection createSocket", "sockets"), {
    /** It never has a socket to close. */
    destroy() {},
  });
  return { Agent, globalAgent: new Agent({ keepAlive: true }) };
}

module.exports = agents;
