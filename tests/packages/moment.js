const moment = require("moment");

const start = moment.utc("31/01/2024 18:30", "DD/MM/YYYY HH:mm", true);
const end = start.clone().add(1, "month").endOf("isoWeek");
console.log(end.toISOString(), end.diff(start, "days"), end.from(start), start.clone().utcOffset(330).format());
console.log(start.locale("de").format("LLLL"), moment.duration("P1DT12H").asHours(), moment("2023-02-30").isValid());
