// Escape sequences that move a terminal's cursor and clear its screen (ECMA-48).
"use strict";

const CSI = "\x1b[";

function relative(distance, backward, forward) {
  if (distance < 0) return `${CSI}${-distance}${backward}`;
  return distance > 0 ? `${CSI}${distance}${forward}` : "";
}

module.exports = {
  cursorTo: (x, y) => (typeof y === "number" ? `${CSI}${y + 1};${x + 1}H` : `${CSI}${x + 1}G`),
  moveCursor: (dx, dy) => relative(dx, "D", "C") + relative(dy, "A", "B"),

  clearLine(direction) {
    if (direction < 0) return `${CSI}1K`;
    return direction > 0 ? `${CSI}0K` : `${CSI}2K`;
  },

  clearScreenDown: () => `${CSI}0J`,
};
