// Less common tags, calendars and languages, and what Intl refuses.
const show = (...values) => console.log(values.join(" | "));

show(...Intl.getCanonicalLocales(["DEFAULT", "fullwide-us-u-nu-thai", "iw", "und-u-tz-eire", "default"]));
const unregistered = new Intl.Locale("de-AT", { language: "posix", calendar: "roc" });
show(unregistered, unregistered.language, unregistered.baseName, new Intl.Locale("und-150").maximize());
show((1234.5).toLocaleString(["default", "de"]), ...Intl.NumberFormat.supportedLocalesOf(["default", "xx", "fr-CH"]));

for (const locale of ["fr", "ru", "ar", "gv", "kw"]) {
  const rules = new Intl.PluralRules(locale);
  show(locale, [0, 1, 2, 3, 11, 21, 40, 1.5, 1e6].map((n) => rules.select(n)), rules.selectRange(1, 2));
}

for (const locale of ["he-u-ca-hebrew", "zh-u-ca-chinese", "ja-u-ca-chinese", "ja-u-ca-japanese", "fa", "th"]) {
  const format = new Intl.DateTimeFormat(locale, { dateStyle: "long" });
  show(...["2019-05-05", "2023-03-31", "2024-02-24", "2024-03-05"].map((day) => format.format(new Date(day))));
}

const known = { calendar: "hebrew", collation: "phonebk", currency: "EUR", numberingSystem: "arab", unit: "acre" };
for (const [key, value] of Object.entries({ ...known, timeZone: "Europe/Paris" })) {
  const values = Intl.supportedValuesOf(key);
  show(key, values.includes(value), values.join() === [...new Set(values)].sort().join());
}

const mistakes = [
  () => Intl.supportedValuesOf("colour"),
  () => (1).toLocaleString("en_US"),
  () => (1).toLocaleString("en", { style: "currency" }),
  () => (1).toLocaleString("en", { maximumFractionDigits: 101 }),
  () => new Date(0).toLocaleString("en", { timeZone: "Mars/Olympus" }),
  () => new Date(0).toLocaleDateString("en", { timeStyle: "short" }),
  () => new Intl.DateTimeFormat().format(9e15),
  () => Object.getOwnPropertyDescriptor(Intl.NumberFormat.prototype, "format").get.call(new Intl.Collator()),
];
for (const mistake of mistakes) {
  try {
    show("no error", mistake());
  } catch (error) {
    show(error.name);
  }
}
