/**
 * `node time.js FILE GENERATIONS [LIFEVIEWER]` runs a pattern in Chromium, for bench/run.py.
 *
 * Our time is that of `<life-viewer>` going to the generation, with its frames. LifeViewer's is that of the
 * loop of its own benchmark mode, which draws nothing.
 */

import { existsSync, readFileSync } from "node:fs";
import { argv, env, stdout } from "node:process";
import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";

/** @typedef {{ population: string, seconds: number }} Timing */

const [file = "", generations = "", peer] = argv.slice(2);
const SITE = "http://127.0.0.1/";

/** @type {() => string} */
const ourPage = () => `<script type="module" src="life-viewer.js"></script>
  <life-viewer src="pattern" paused style="height: 700px"></life-viewer>`;

/** @type {() => string} */
const peerPage = () => `<meta name="LifeViewer" content="viewer textarea"><script src="peer.js"></script>
  <div class="viewer"><textarea>${readFileSync(file, "utf8")}
  [[ THEME Mono NOSTEPBACK ]]</textarea><canvas width="1280" height="700"></canvas></div>`;

/** @type {(generations: string) => Promise<Timing>} */
const timeOurs = async (generations) => {
  const viewer = /** @type {import("../src/element/life-viewer").LifeViewer} */ (
    document.querySelector("life-viewer")
  );
  await viewer.goTo(0);
  const started = performance.now();
  await viewer.goTo(generations);
  return { seconds: (performance.now() - started) / 1000, population: String(viewer.population) };
};

const timePeer = `(() => {
  const [view, started] = [Controller.getView(0), performance.now()];
  if (!Controller.useWASM) throw new Error("this LifeViewer lacks its WebAssembly engine");
  while (view.engine.counter < ${Number(generations)}) view.computeNextGeneration();
  return { seconds: (performance.now() - started) / 1000, population: view.engine.population };
})()`;

const browser = await chromium.launch({ executablePath: env.CHROMIUM });
const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
// Every request is answered here, so nothing reaches a network.
await page.route("**", (route) => {
  const name = route.request().url().replace(SITE, "");
  if (name === "") return route.fulfill({ contentType: "text/html", body: peer ? peerPage() : ourPage() });
  const path =
    { pattern: file, "peer.js": peer }[name] ?? fileURLToPath(new URL(`../dist/${name}`, import.meta.url));
  return existsSync(path) ? route.fulfill({ path }) : route.abort();
});
await page.goto(SITE);
if (peer) await page.waitForFunction("Controller.viewers.length > 0");
/** @type {Timing} */
const timing = await (peer ? page.evaluate(timePeer) : page.evaluate(timeOurs, generations));
stdout.write(`population ${timing.population}\nseconds ${timing.seconds}\n`);
await browser.close();
