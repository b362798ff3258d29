// Each step leaves the numbers that describe it, in case it fails.
const status = { index: 0, sum: 0, describe: () => `step ${status.index} after ${status.sum}` };

function step(sum, index) {
  status.index = index;
  status.sum = sum;
  return (sum + index * 7) | 0;
}

function run(count) {
  let sum = 0;
  for (let index = 0; index < count; index++) sum = step(sum, index);
  return sum;
}

for (let round = 0; round < 30000; round++) run(1000);
print(status.describe());
