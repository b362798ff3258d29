// What packages do with the modules for sockets and workers while they load.
const http = require("http");
const https = require("https");
const punycode = require("punycode");
const threads = require("worker_threads");

function failure(action) {
  try {
    return action();
  } catch (error) {
    return error.name === "DataCloneError" ? error.name : (error.code ?? error.name);
  }
}

class Pool extends https.Agent {}
const pool = new Pool({ keepAlive: true, maxSockets: 3 });
console.log(pool.protocol, pool.defaultPort, pool.maxSockets, http.globalAgent instanceof http.Agent, pool.destroy());
console.log(["Accept", "a b"].map((name) => failure(() => http.validateHeaderName(name))));
console.log(["é", "a\n", undefined].map((value) => failure(() => http.validateHeaderValue("a", value))));

const { port1, port2 } = new threads.MessageChannel();
const marked = {};
const buffer = new ArrayBuffer(1);
threads.markAsUncloneable(marked);
threads.markAsUntransferable(buffer);
console.log([marked, buffer].map((value) => failure(() => port1.postMessage(value, [buffer]))), buffer.byteLength);
port1.postMessage({ a: 1 });
console.log(threads.receiveMessageOnPort(port2));

console.log(punycode.toASCII("zoë@mañana。com"), punycode.toUnicode("xn--bcher-kva.example"), punycode.encode("abc"));
console.log(punycode.ucs2.decode("a😀"), failure(() => punycode.decode("é-!")));
