// splice-in-loop.js, after the change that the report advises.
let sessions = Array.from({ length: 120000 }, (_, id) => ({ id, isExpired: id % 2 === 1 }));

sessions = sessions.filter((session) => !session.isExpired);
console.log(sessions.length);
