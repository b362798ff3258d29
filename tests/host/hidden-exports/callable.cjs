module.exports = function () {};
module.exports.extra = 3;
