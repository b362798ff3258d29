// Everyday uses of Intl in twelve locales.
const locales = ["en-US", "en-IN", "de-DE", "fr-FR", "es-ES", "pt-BR", "pl", "tr", "ar-EG", "he", "ja-JP", "zh-CN"];
const date = new Date("2024-03-05T15:04:09Z");
const timeZone = "America/New_York";
const words = ["z", "Ä", "a", "ñ", "o", "ł", "ı", "I", "item10", "item9"];
const show = (...values) => console.log(" ", values.join(" | "));

for (const locale of locales) {
  console.log(locale);
  const number = (value, options) => value.toLocaleString(locale, options);
  show(number(-1234567.891), number(0.256, { style: "percent" }), number(12345678901234567890n));
  show(number(0.1 + 0.2, { style: "currency", currency: "EUR" }), number(2.5e6, { notation: "compact" }));
  show([1, 2, 5].toLocaleString(locale, { style: "unit", unit: "day", unitDisplay: "long" }));
  show(date.toLocaleString(locale), date.toLocaleDateString(locale), date.toLocaleTimeString(locale));
  show(date.toLocaleString(locale, { dateStyle: "full", timeStyle: "long", timeZone }));
  show(date.toLocaleTimeString(locale, { hour: "numeric", hour12: true, dayPeriod: "long", timeZone }));
  show(new Intl.DateTimeFormat(locale, { dateStyle: "long" }).formatRange(date, new Date("2024-03-09")));
  const relative = new Intl.RelativeTimeFormat(locale, { numeric: "auto" });
  show(relative.format(-1, "day"), relative.format(3, "week"), new Intl.ListFormat(locale).format(["A", "B", "C"]));
  show(new Intl.DurationFormat(locale, { style: "long" }).format({ hours: 1, minutes: 30 }));
  show(new Intl.DisplayNames(locale, { type: "region" }).of("CH"), "Iiİı".toLocaleUpperCase(locale));
  show(words.toSorted((left, right) => left.localeCompare(right, locale, { numeric: true })).join(" "));
}
