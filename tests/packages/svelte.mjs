import { compile } from "svelte/compiler";
import { render } from "svelte/server";

const source = `<script>let { names } = $props(); let count = $derived(names.length);</script>
{#each names as name}<b class:long={name.length > 2}>{name}</b>{/each}<p>{count}</p><img src="a.png">
<style>b { color: red } i { color: blue }</style>`;
const client = compile(source, { name: "Names" });
console.log(client.js.code, client.css.code, client.warnings.map(({ code }) => code));

const server = compile(source, { generate: "server" }).js.code;
const linked = server.replace(/'(svelte\/[^']*)'/g, (_, name) => JSON.stringify(import.meta.resolve(name)));
const { default: Names } = await import(`data:text/javascript,${encodeURIComponent(linked)}`);
console.log(render(Names, { props: { names: ["Al", "<Bo>"] } }).body);
