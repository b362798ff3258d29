module.exports = class {
  static then(settle) {
    settle("not the namespace");
  }
};
module.exports.extra = 3;
