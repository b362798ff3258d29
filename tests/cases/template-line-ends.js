// A template's raw text ends each line with a line feed, also beside an invalid escape.
for (const end of ["\r\n", "\r", "\n"]) {
  for (const escape of ["", "\\u", "\\x", "\\01"]) {
    console.log(JSON.stringify(eval("String.raw`a" + end + "b" + escape + end + "`")));
  }
}
