const url = require("node:url");
const querystring = require("node:querystring");

function show(...actions) {
  for (const action of actions) {
    try {
      console.log(JSON.stringify(action()));
    } catch (error) {
      console.log(error.name, error.code, error.message);
    }
  }
}

const address = new URL("../b c?x=1&y=%zz+é#top", "HTTPS://me:pw@Bücher.example:443/a/d/");
const { searchParams } = address;
console.log(address);
show(
  () => Object.assign(address, { port: "81x", protocol: "http", pathname: "?", hash: "", hostname: "" }),
  () => [searchParams.append("x", "a b~*"), searchParams.sort(), address.search, searchParams.getAll("x")],
  () => [searchParams.set("x", "\ud800"), searchParams.delete("y"), address.href, searchParams.size],
  () => [(address.search = "?k=1&k=2&&=v&e"), [...searchParams], searchParams.has("k", "3"), searchParams.get("z")],
  () => [`${new URLSearchParams({ a: [1, 2], b: null })}`, `${new URLSearchParams(new Map([["q", "&"]]))}`],
  () => new URLSearchParams([["a"]]),
  () => searchParams.append("a"),
  () => new URL("nowhere"),
  () => [URL.canParse("/a"), URL.parse("/a", "ws://h"), URL.parse(""), new URL("data:,x").origin],
  () => url.format(address, { auth: false, search: false, unicode: true }),
  () => [url.domainToASCII("español.com"), url.domainToUnicode("xn--espaol-zwa.com")],
  () => url.urlToHttpOptions(new URL("http://a:b@[::1]:81/b?c")),
  () => [url.fileURLToPath("file:///a%20b/%C3%A9"), url.fileURLToPath("file:///C:/a", { windows: true })],
  () => url.fileURLToPath("http://a"),
  () => url.fileURLToPath("file:///a%2fb"),
  () => url.pathToFileURL("/a b/../c/#?%\\^é\n/"),
);

const legacy = ["HTTP://u:p%40@Ex.com:80/a b?q=1#h", "/p?a=1&a=2", "//host/p", "mailto:a@b.c", "file:///x", "http://[::1]:8"];
for (const text of [...legacy, "a\\b#'", "git+ssh://git@h/r.git", "http:x", ""]) show(() => url.parse(text, text[0] === "/"));
show(
  () => url.format({ protocol: "https", hostname: "::1", port: 1, pathname: "a#", query: { b: [1, 2] }, hash: "c" }),
  () => url.format({ protocol: "file", pathname: "/a" }),
  () => ["g", "./", "../../../g", "?y", "#s", "", "//g", "/./g/..", "ftp://x"].map((to) => url.resolve("http://a/b/c/d?q#f", to)),
  () => [url.resolve("/one/two", "three"), url.resolve("a/b", "../../c"), url.resolve("", "x")],
  () => querystring.parse("a=1&a=2&b+c=%E2%82%AC&d&e=%zz&__proto__=x"),
  () => querystring.parse("a:1;b:2;c:3", ";", ":", { maxKeys: 2 }),
  () => querystring.stringify({ a: [1, "é"], b: null, c: true, "d e": NaN, f: [] }),
);
