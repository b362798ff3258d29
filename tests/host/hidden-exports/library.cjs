Object.defineProperty(exports, "hidden", { value: 2 });
exports.shown = 1;
