// Keeps the scores in order as they come.
const scores = [];
const byPoints = (a, b) => b.points - a.points;

for (let player = 0; player < 6000; player++) {
  scores.push({ player, points: (player * 7919) % 10007 });
  scores.sort(byPoints); // the problem
}
console.log(scores[0]);
