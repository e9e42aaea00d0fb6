import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, afterEach, test } from "node:test";
import { fileURLToPath } from "node:url";
import { context } from "esbuild";
import { chromium } from "playwright-core";

const server = await context({});
const { port } = await server.serve({ servedir: fileURLToPath(new URL("../site", import.meta.url)), host: "127.0.0.1", port: 0 });
const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
after(() => Promise.all([browser.close(), server.dispose()]));

const errors = [];
afterEach(() => assert.deepEqual(errors.splice(0), []));

async function open(url) {
  const page = await browser.newPage();
  page.setDefaultTimeout(30_000);
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(url);
  await page.getByText("Ready").waitFor();
  return page;
}

const page = await open(`http://127.0.0.1:${port}/`);
const click = (name, role = "button") => page.getByRole(role, { name, exact: true }).click();
const waitFor = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
const transcript = () => page.locator("#transcript").textContent();

async function type(source) {
  await page.locator(".cm-content").fill(source);
}

async function run(source) {
  await type(source);
  await click("Run");
}

test("the first example runs", async () => {
  await click("Run");
  await waitFor("#status", "Finished");
  assert.match(await transcript(), /^5,133 primes, the last 49,999\n/);
});

test("printed HTML stays text, in the output and in the listings", async () => {
  const html = "<img src=x onerror=alert(1)><b>bold</b>";
  await run(`print("${html}")\nraise ValueError("${html}")`);
  await waitFor("#status", "Failed");
  const text = await transcript();
  assert.ok(text.startsWith(`${html}\nTraceback`) && text.endsWith(`ValueError: ${html}\n`), text);
  await click("Tokens", "tab");
  await waitFor("#listing", html);
  assert.equal(await page.locator("#output :is(img, b), #listing :is(img, b)").count(), 0);
});

test("input() is answered", async () => {
  await run("name = input('Name? ')\nprint('Hello,', name)");
  await page.locator("#line").fill("한글");
  await page.keyboard.press("Enter");
  await waitFor("#status", "Finished");
  assert.equal(await transcript(), "Name? 한글\nHello, 한글\n");
});

test("an endless loop is stopped, and the next program runs", async () => {
  for (const body of ["pass", "print('more ' * 10)"]) {
    await run(`print('more')\nwhile True: ${body}`);
    await waitFor("#transcript", "more");
    await click("Stop");
    await waitFor("#status", "Stopped");
  }
  await run("print(6 * 7)");
  await waitFor("#status", "Finished");
  assert.equal(await transcript(), "42\n");
});

test("a pass is toggled, and a link keeps the choice", async () => {
  await type("x = ~1\ny = 2");
  await click("Bytecode", "tab");
  await waitFor("#listing", "-2");
  await page.locator("#bytecode-passes").getByRole("checkbox", { name: /fold/ }).uncheck();
  await waitFor("#listing", "UNARY_INVERT");

  await click("Share");
  await waitFor("#status", "The link is");
  const shared = await open(page.url());
  await shared.locator("#listing", { hasText: "UNARY_INVERT" }).waitFor();
  assert.equal(await shared.locator(".cm-content").innerText(), "x = ~1\ny = 2");
  await shared.close();
});

test("the cursor's line is highlighted", async () => {
  const marked = async () => (await page.locator(".row.here").allTextContents()).join("\n");
  await page.locator(".cm-line").first().click();
  await waitFor(".row.here", "UNARY_INVERT");
  await page.keyboard.press("ArrowDown");
  assert.match(await marked(), /STORE_NAME .*y/);
  assert.doesNotMatch(await marked(), /UNARY_INVERT/);
});

test("a pass of the JIT changes the SSA, and assembly is shown", async () => {
  await page.getByLabel("Examples").selectOption({ label: "From objects to machine code" });
  await waitFor("#listing h2", "distance");
  const before = await page.locator("#listing").textContent();
  await page.getByRole("checkbox", { name: "inline", exact: true }).uncheck();
  await page.waitForFunction((before) => document.getElementById("listing").textContent !== before, before);
  await click("Assembly", "tab");
  await waitFor("#listing .op", /mov/i);
  assert.equal(await page.locator("#listing .error").count(), 0);
});

test("the canvas example animates", async () => {
  await page.getByLabel("Examples").selectOption({ label: "A snake on a canvas" });
  await click("Run");
  const first = await page.locator("#canvas").evaluate(async (canvas) => {
    while (canvas.hidden) await new Promise(requestAnimationFrame);
    return canvas.toDataURL();
  });
  await page.waitForFunction((first) => document.getElementById("canvas").toDataURL() !== first, first);
  await click("Stop");
  assert.equal(await transcript(), "");
});
