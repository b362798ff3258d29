// Values that are a new object on some paths only. They are read, written, compared and leaked, early and late.
var late = false;
var leaked = [];
var NONE = { tag: "none" };
var ZERO = { sum: 0, count: 0 };
var odd = 1;

function optional(i) {
  var found = i % 3 ? { value: i, inner: { depth: 1 } } : null;
  var scaled = i * odd;
  if (late) leaked.push(found, found);
  return found ? found.value + found.inner.depth + scaled : typeof found;
}

function orConstant(i) {
  var option = i & 1 ? { tag: "some", value: i } : NONE;
  var scaled = i * odd;
  return option.tag === "some" ? option.value + scaled : option === NONE;
}

function layouts(i) {
  var shape = i % 3 === 0 ? { x: 1 } : i % 3 === 1 ? { x: 2, a: 0, b: 0, c: 0, d: 0, e: i } : [i];
  shape.x = i;
  var scaled = i * odd;
  if (late) leaked.push(shape);
  return [shape.x, shape.e, Array.isArray(shape), scaled].join();
}

function aliased(i) {
  var first = { count: 1 }, second = { count: 2 };
  var picked = i & 1 ? first : second;
  picked.count += i;
  first.count *= 2;
  var scaled = i * odd;
  if (late) leaked.push(picked === first, picked, first, second);
  return first.count + "," + second.count + "," + picked.count + "," + (picked === second) + scaled;
}

function previous(n) {
  var last, total = 0;
  for (var i = 0; i < n; i++) {
    if (last !== undefined) total += last.value * odd + last.read();
    let captured = i;
    last = i % 4 === 3 ? undefined : { value: i, read: () => captured };
  }
  if (late) leaked.push(last && last.read());
  return total;
}

function folds(n) {
  var state = ZERO;
  for (var i = 0; i < n; i++) state = { sum: state.sum + i * odd, count: state.count + 1 };
  if (late) leaked.push(state, state === ZERO);
  return state.sum + "/" + state.count;
}

function best(n) {
  var initial = { score: 2 }, winner = initial;
  for (var i = 0; i < n; i++) {
    if ((i * 7) % 5 > winner.score) winner = { score: (i * 7) % 5 };
    winner.visits = i * odd;
  }
  return [winner.score, winner === initial, initial.visits].join();
}

function links(n) {
  var head = null, length = 0;
  for (var i = 0; i < n; i++) head = { value: i, next: head };
  for (; head; head = head.next) length += head.value;
  return length;
}

function closures(i) {
  var base = i * 2;
  var pick = i & 1 ? (x) => x + base : i & 2 ? (x) => x - i : undefined;
  var scaled = i * odd;
  if (late) leaked.push(pick && pick(1));
  return pick ? pick(scaled) : 0;
}

function indexed(i) {
  var cells = [{ value: 1 }, { value: 2 }, { value: 3 }], numbers = [i, 2, 3.5];
  cells[i % 3].value += 10;
  numbers[(i + 1) % 3] = i * odd;
  if (late) leaked.push(cells, numbers);
  return cells[0].value + cells[(i + 2) % 3].value + numbers[i % 3] + numbers[1];
}

function catches(i) {
  var result = null;
  try {
    if (i % 5 === 0) throw i;
    result = { value: i };
    if (i % 7 === 0) throw i * odd;
    result.value++;
  } catch (error) {
    if (late) leaked.push(result);
  }
  return result?.value;
}

var readers = [];
function rarely(n) {
  var total = 0;
  for (let i = 0; i < 40; i++) {
    const box = { count: i }, read = () => i + box.count;
    if (i === n && n % 2) readers[0] = read;
    box.count += 2 * odd;
    if (i === 39 - n && n % 3 === 1) readers[1] = box;
    box.count++;
    total += read() + (readers[1] === box);
  }
  return [total, readers[0]?.(), readers[1]?.count].join();
}

var all = [rarely, optional, orConstant, layouts, aliased, previous, folds, best, links, closures, indexed, catches];
function show(name) {
  for (var run of all) {
    var results = [];
    for (var i = 0; i < 8; i++) results.push(run(i));
    console.log(name, run.name, JSON.stringify(results), JSON.stringify(leaked.splice(0)));
  }
}
function warm() {
  for (var run of all) for (var i = 0; i < 3000; i++) run(i % 15);
  leaked.length = 0;
}
warm();
show("warm");
// Each of these makes the code exit while its choices are open.
for (var value of [0.5, "2"]) {
  odd = value;
  show("odd");
  odd = 1;
  warm();
}
late = true;
show("late");
warm();
show("leaking");
