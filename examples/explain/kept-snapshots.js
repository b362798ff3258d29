// Keeps a history of a grid, of which only the latest is read.
function snapshot(time) {
  let cells = null;
  for (let index = 0; index < 5000; index++) cells = { index, time, next: cells }; // the problem
  return cells;
}

const history = [];
for (let time = 0; time < 4000; time++) history[time % 500] = snapshot(time);
console.log(Math.max(...history.map((cells) => cells.time)));
