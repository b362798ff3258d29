// Setting process.env.TZ moves every date, old or new, in every realm and tier.
const vm = require("vm");

const old = new Date(0);
const context = vm.createContext({});
const hoursOf = (date) => date.getHours();
function show() {
  let sum = 0;
  for (let i = 0; i < 30000; i++) sum += hoursOf(old);
  console.log(sum / 30000, old.getTimezoneOffset(), new Date(2020, 6, 1).toISOString(), old.toLocaleString());
  console.log(vm.runInContext("new Date(0).getHours()", context), Date.parse("2020-01-01T00:00"));
}

show();
for (const zone of ["Asia/Tokyo", "America/New_York", "UTC"]) {
  process.env.TZ = zone;
  show();
  console.log(Intl.DateTimeFormat().resolvedOptions().timeZone);
}
process.env.TZ = "No/Such_Zone";
console.log(old.getHours());

// Compiled code sees a change in the middle of its loop.
let sum = 0;
for (let i = 0; i < 60000; i++) {
  if (i === 50000) process.env.TZ = "Asia/Tokyo";
  sum += old.getHours();
}
console.log(sum);

Object.create(process.env).TZ = "UTC";
console.log(process.env.TZ, old.getHours());
