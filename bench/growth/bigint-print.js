// size: 100000
const work = (n) => (7n ** BigInt(n)).toString().length;
