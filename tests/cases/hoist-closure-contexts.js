// A captured variable is read only after the test that says which function's context it is in.
function deep(a) {
  return ((b) => ((c) => () => a + b + c)(3))(2);
}
const [first, shallow] = [deep(1), () => 100];
function total(useDeep, count, a) {
  const chosen = useDeep ? ((b) => ((c) => () => a + b + c)(3))(2) : ((d) => () => d)(a);
  let sum = 0;
  for (let i = 0; i < count; i++) if (i & 1) sum += chosen();
  return sum;
}
function apply(callback, count) {
  let sum = 0;
  for (let i = 0; i < count; i++) if (i > 1) sum += callback();
  return sum;
}
function self(count) {
  return count === undefined ? 7 : apply(self, count);
}
let sum = 0;
for (let i = 0; i < 20000; i++) sum += total(i & 1, 4, i) + apply(deep(i), 4) + self(1);
console.log(sum, self(4), apply(shallow, 4), apply(first, 4));
