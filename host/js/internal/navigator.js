// The global `navigator`.
"use strict";

const native = require("native/process");

class Navigator {
  get hardwareConcurrency() {
    return native.hasEnvironment ? native.cores() : 1;
  }

  get language() {
    return Intl?.Collator().resolvedOptions().locale ?? "en-US";
  }

  get languages() {
    return [this.language];
  }

  get platform() {
    return native.system === "macos" ? "MacIntel" : `${native.system} ${native.machine}`;
  }

  get userAgent() {
    return `Fanjet/${native.version}`;
  }
}

module.exports = { Navigator, navigator: new Navigator() };
