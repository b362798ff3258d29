// Each step leaves a way to describe itself, in case it fails.
const status = { describe: null };

function step(sum, index) {
  status.describe = () => `step ${index} after ${sum}`; // the problem
  return (sum + index * 7) | 0;
}

function run(count) {
  let sum = 0;
  for (let index = 0; index < count; index++) sum = step(sum, index);
  return sum;
}

for (let round = 0; round < 30000; round++) run(1000);
print(status.describe());
