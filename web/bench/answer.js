/**
 * `node answer.js FILE` prints, for bench/run.py, how long the page takes to answer inside a long step of a
 * pattern, and what it has downloaded by its first frame.
 */

import { readFileSync } from "node:fs";
import { argv, env, stdout } from "node:process";
import { gzipSync } from "node:zlib";
import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";

const SITE = "http://127.0.0.1/";
const PRESSES = 21;

/**
 * The seconds from a press of Follow to its being shown as pressed, which takes a frame from the worker.
 * @type {() => Promise<number>}
 */
const press = () =>
  new Promise((resolve) => {
    const button = /** @type {HTMLElement} */ (document.querySelector("[data-action=follow]"));
    const [started, before] = [performance.now(), button.ariaPressed];
    const observer = new MutationObserver(() => {
      if (button.ariaPressed === before) return;
      observer.disconnect();
      resolve((performance.now() - started) / 1000);
    });
    observer.observe(button, { attributes: true });
    button.click();
  });

const browser = await chromium.launch({ executablePath: env.CHROMIUM });
const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
let bytes = 0;
await page.route(`${SITE}**`, (route) => {
  const name = route.request().url().replace(SITE, "") || "index.html";
  const path = fileURLToPath(new URL(`../dist/${name}`, import.meta.url));
  bytes += gzipSync(readFileSync(path)).length;
  return route.fulfill({ path });
});
await page.goto(SITE);
await page.locator("#title", { hasText: /./ }).waitFor();
stdout.write(`bytes ${bytes}\n`);

await page.setInputFiles("[name=files]", argv[2] ?? "");
await page.locator("#title", { hasText: /\.\w+$/ }).waitFor();
await page.fill("#go input", "1e12");
await page.press("#go input", "Enter");
const times = [];
for (let index = 0; index < PRESSES; index += 1) {
  await page.waitForTimeout(170);
  times.push(await page.evaluate(press));
}
stdout.write(`seconds ${times.sort((one, other) => one - other)[PRESSES >> 1]}\nslowest ${times.at(-1)}\n`);
await browser.close();
