// Temporal agrees with Intl about the days around each change of the clocks, and formats each of its types.
// Node has no Temporal, so the output is not Node's.
for (const timeZone of ["Europe/Berlin", "America/Santiago", "Australia/Lord_Howe"]) {
  const clock = new Intl.DateTimeFormat("sv", { dateStyle: "short", timeStyle: "medium", timeZone });
  let change = Temporal.ZonedDateTime.from({ year: 2024, month: 1, day: 1, timeZone });
  let agreements = 0;
  for (let count = 0; count < 14; count++) {
    change = change.getTimeZoneTransition("next");
    for (let days = -7; days <= 7; days++) {
      const noon = change.toPlainDate().add({ days }).toZonedDateTime({ timeZone, plainTime: "12:00" });
      if (clock.format(noon.epochMilliseconds) === `${noon.toPlainDate()} 12:00:00`) agreements++;
    }
  }
  console.log(timeZone, agreements, "of", 14 * 15);
}

// A day that starts at one o'clock, and changes in years that no table lists.
const skipped = Temporal.PlainDate.from("2026-09-06").toZonedDateTime("America/Santiago");
console.log(skipped.toString(), skipped.hoursInDay);
const far = (timeZone) => Temporal.ZonedDateTime.from({ year: 202026, month: 1, day: 1, timeZone });
console.log(far("Europe/Berlin").getTimeZoneTransition("next").toString());
console.log(far("Asia/Tokyo").getTimeZoneTransition("previous").toString());

const zoned = Temporal.ZonedDateTime.from("2024-03-05T15:04:09[Europe/Berlin]");
const date = zoned.toPlainDate();
const values = [zoned, zoned.toInstant(), zoned.toPlainDateTime(), date, zoned.toPlainTime()];
for (const value of [...values, Temporal.Duration.from("PT1H30M")]) console.log(value.toLocaleString("de"));
for (const value of [date.toPlainYearMonth(), date.toPlainMonthDay()]) {
  console.log(value.toLocaleString("de", { calendar: "iso8601" }));
}
