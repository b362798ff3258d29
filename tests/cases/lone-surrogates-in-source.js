// Source that is made at run time can hold what no UTF-8 file can.
const lone = "\uD800", units = text => Array.from(text, c => c.charCodeAt(0).toString(16)).join(" ");
console.log(units(eval(`/${lone}/`).source), "|", units(eval(`/a\\${lone}b/`).source));
console.log(eval(`/${lone}/`).test(lone), eval(`/\\${lone}/`).test(lone), eval(`/\\\\${lone}/`).test("\\" + lone));
console.log(units(eval(`"${lone}\\${lone}"`)));
console.log(units(eval("String.raw`" + lone + "\r\n\r${1}\\" + lone + "`")));
const made = new Function(`a /*${lone}*/`, `return "${lone}" + a`);
console.log(units(made("x")), made.toString().split(lone).length);
