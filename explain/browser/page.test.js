// Uses the page as a reader does. FANJET names the command, and `chromium` must be on the PATH.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const VIEWS = ["Findings", "Functions", "Flame graph", "Compiler", "Graphs and code"];
const MARKUP = '</script><img src=x>"';
const folder = mkdtempSync(join(tmpdir(), "fanjet page "));
const browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

function report(name, source, ...flags) {
  writeFileSync(join(folder, `${name}.js`), source);
  execFileSync(process.env.FANJET, ["explain", "--html", `${name}.html`, ...flags, `${name}.js`], { cwd: folder });
  return pathToFileURL(join(folder, `${name}.html`)).href;
}

// Thousands of functions, a minified line, and one long function whose hottest line is far from its start.
function largeBundle() {
  const range = (length, make) => Array.from({ length }, (_, index) => make(index));
  const helper = (index) => `function helper${index}(x) {\n  const next = x + ${index};\n  return next % 1000;\n}`;
  const search = (index) => `function search${index}(list){let n=0;for(let i=0;i<600;i++)n+=list.indexOf(-i);return n}`;
  return [
    ...range(5000, helper),
    range(8, search).join(""),
    "function long(list) {",
    "  let sum = 0;",
    ...range(1500, (index) => `  sum += helper${index}(sum);`),
    "  for (let i = 0; i < 2500; i++) sum += list.indexOf(-i); // the hottest",
    "  return sum;",
    "}",
    "const list = Array.from({ length: 60000 }, (_, i) => i + 0.5);",
    `long(list);${range(8, (index) => `search${index}(list);`).join("\n")}`,
    "let total = 0;",
    "for (let i = 0; i < 3e6; i++) total += helper1(i);",
  ].join("\n");
}

const small = report("small", readFileSync(new URL("../../examples/explain/checkout.js", import.meta.url)));
const large = report("large", largeBundle());

// Runs `use` on a fresh page, on which no script may fail.
async function open(url, use, viewport = { width: 1280, height: 720 }) {
  const page = await browser.newPage({ viewport });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(url);
  await use(page);
  assert.deepEqual(errors, []);
  await page.close();
}

const showView = (page, name) => page.locator("#views").getByRole("button", { name, exact: true }).click();
const selection = (page) => page.locator("#about").innerText();
const focusedPane = (page) => page.evaluate(() => document.activeElement.closest("[id]")?.id);

// The text that is cut off, or lies beside its pane. Only the boxes of the flame graph may be.
function clippedText(page) {
  return page.evaluate(() => {
    const shown = [...document.querySelectorAll("header *, main *")].filter((each) => each.checkVisibility());
    const isClipped = (each) => each.clientWidth > 0 && each.scrollWidth > each.clientWidth + 1;
    const clipped = shown.filter((each) => isClipped(each) && !each.closest("#flame, #timeline, select"));
    const isTooWide = document.documentElement.scrollWidth > innerWidth;
    return [
      ...clipped.map((each) => `${each.id || each.className}: ${each.textContent.slice(0, 60)}`),
      ...(isTooWide ? ["page"] : []),
    ];
  });
}

for (const [name, url] of Object.entries({ "a small program": small, "a large bundle": large })) {
  describe(name, () => {
    test("keys stay the browser's after a click", () =>
      open(url, async (page) => {
        await page.evaluate(() => {
          window.cancelled = [];
          addEventListener("keydown", (event) => {
            if (event.defaultPrevented) window.cancelled.push(event.key);
            event.preventDefault();
          });
        });
        for (const row of ["#findings .item", "#source .chosen", "#function .item"]) {
          await page.locator(row).first().click();
          for (const key of ["Tab", "Shift+Tab", "Control+c", "Control+f", "F5", "Alt+ArrowLeft"])
            await page.keyboard.press(key);
        }
        assert.deepEqual(await page.evaluate(() => window.cancelled), []);
      }));

    test("Tab reaches each pane, and the arrows and Enter work there", () =>
      open(url, async (page) => {
        const panes = { Findings: "findings", Functions: "functions", "Flame graph": "flame", Compiler: "timeline" };
        for (const [view, pane] of [...Object.entries(panes), ["Findings", "source"]]) {
          await showView(page, view);
          for (let presses = 0; (await focusedPane(page)) !== pane; presses++) {
            assert.ok(presses < 20, `Tab does not reach ${pane}`);
            await page.keyboard.press("Tab");
          }
          await page.keyboard.press("End");
          await page.keyboard.press("ArrowDown");
          const before = page.url();
          await page.keyboard.press("Enter");
          assert.notEqual(page.url(), before, pane);
          assert.equal(await focusedPane(page), pane);
        }
      }));

    test("the view and the selection survive Reload, Back and Forward", () =>
      open(url, async (page) => {
        const first = await selection(page);
        await page.locator("#findings .item").nth(1).click();
        const second = await selection(page);
        assert.notEqual(second, first);
        await showView(page, "Compiler");
        await page.locator("#timeline .item").last().click({ force: true });
        const third = await page.locator("main").innerText();
        assert.match(await page.locator("#mark").innerText(), /^At \d+ ms, .*compilation \d+/);
        await page.reload();
        assert.equal(await page.locator("#mark").innerText(), third.match(/^At \d+ ms.*$/m)[0]);
        await page.goBack();
        await page.goBack();
        assert.ok(await page.locator("#findings").isVisible());
        assert.equal(await selection(page), second);
        await page.goBack();
        assert.equal(await selection(page), first);
        await page.goForward();
        assert.equal(await selection(page), second);
      }));

    for (const viewport of [
      { width: 1280, height: 720 },
      { width: 420, height: 720 },
    ]) {
      test(`nothing is clipped at a width of ${viewport.width}, and a click shows its line`, () =>
        open(
          url,
          async (page) => {
            await page.locator("#findings .item").nth(1).click();
            for (const part of ["#source .chosen", "#line h2"]) {
              const { y } = await page.locator(part).boundingBox();
              assert.ok(y >= 0 && y < viewport.height, `${part} is at ${y}`);
            }
            for (const view of VIEWS) {
              await showView(page, view);
              assert.deepEqual(await clippedText(page), [], view);
            }
          },
          viewport,
        ));
    }

    test("the timeline ends when the header says", () =>
      open(`${url}#view=compiler`, async (page) => {
        const end = await page.locator(".tick").last().innerText();
        assert.ok((await page.locator("#summary").innerText()).includes(`${end} by the clock`));
      }));

    test("a URL that names nothing still shows the page", () =>
      open(`${url}#view=constructor&function=9999&file=x&line=-1&zoom=length&from=x`, async (page) => {
        for (const view of VIEWS) await showView(page, view);
        assert.match(await page.locator("#source").innerText(), /does not have this file/);
      }));
  });
}

test("a line's causes are in full, with their terms", () =>
  open(small, async (page) => {
    await page.locator("#findings .item", { hasText: "megamorphic" }).click();
    assert.match(await selection(page), /shapes: .*[^]*megamorphic: The access has met/);
  }));

test("a box of the flame graph gives callers and callees, and can be zoomed into", () =>
  open(`${large}#view=flame`, async (page) => {
    const box = page.locator(".box", { hasText: /^long / });
    await box.click();
    assert.match(
      await page.locator("#function").innerText(),
      /Callers\s+[\d.]+%\s+<top level>[^]*Callees\s+[\d.]+%\s+Array.prototype.indexOf/,
    );
    await page.getByRole("button", { name: "Zoom into" }).click();
    await page.reload();
    assert.equal((await box.boundingBox()).width, (await page.locator("#flame").boundingBox()).width);
  }));

test("a long function opens at its hottest line, and says what is not shown", () =>
  open(`${large}#view=functions`, async (page) => {
    await page.getByRole("searchbox").fill("long");
    await page.locator("#functions .item").first().click();
    assert.match(await page.locator("#source .chosen").innerText(), /the hottest/);
    const firstLine = () => page.locator("#source .number").first().innerText().then(Number);
    const before = await firstLine();
    await page.getByRole("button", { name: /earlier lines/ }).click();
    assert.ok((await firstLine()) < before);
    await showView(page, "Findings");
    assert.ok((await page.locator("#findings .item").count()) > 5);
  }));

const named = `const named = { ${JSON.stringify(MARKUP)}(x) { return x + "</script>"; } };
function work(x) { if (!x) missing(); let n = 0; for (let i = 0; i < 99; i++) n += named[${JSON.stringify(MARKUP)}](x).length; return n; }
for (let i = 0; i < 200; i++) Reflect.apply(work, null, ["a" + i]);`;

test("each compilation shows the code of its own back end, and markup stays text", () =>
  open(`${report("named", named, "--jit-stress", "--function", "work")}#view=code`, async (page) => {
    await showView(page, "Functions");
    await page.locator("#functions .item", { hasText: /work/ }).click();
    await showView(page, "Graphs and code");
    const choice = page.locator("#listing-choice select");
    for (const [backend, ir] of Object.entries({ Cranelift: /block0/, LLVM: /ret i64/ })) {
      await choice.selectOption({ label: await choice.locator("option", { hasText: backend }).first().innerText() });
      await page.getByRole("button", { name: `${backend} IR` }).click();
      assert.match(await page.locator("#listing").innerText(), ir);
    }
    await page.locator("#stages button").first().click();
    assert.match(await page.locator("#listing").innerText(), /Return/);

    await showView(page, "Compiler");
    const decisions = page.locator("#decisions");
    assert.ok((await decisions.innerText()).includes(`${MARKUP} inlined`));
    assert.doesNotMatch(await decisions.innerText(), /missing/);
    await page.getByRole("button", { name: "that never ran" }).click();
    assert.match(await decisions.innerText(), /missing/);
    assert.equal(await page.locator("img").count(), 0);
  }));
