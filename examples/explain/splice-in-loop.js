// Drops the expired sessions.
let sessions = Array.from({ length: 120000 }, (_, id) => ({ id, isExpired: id % 2 === 1 }));

for (let index = sessions.length - 1; index >= 0; index--) {
  if (sessions[index].isExpired) sessions.splice(index, 1); // the problem
}
console.log(sessions.length);
