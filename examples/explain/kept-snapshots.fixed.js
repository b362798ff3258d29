// kept-snapshots.js, after the change that the report advises.
function snapshot(time) {
  let cells = null;
  for (let index = 0; index < 5000; index++) cells = { index, time, next: cells };
  return cells;
}

const history = [];
for (let time = 0; time < 4000; time++) history[time % 2] = snapshot(time);
console.log(Math.max(...history.map((cells) => cells.time)));
