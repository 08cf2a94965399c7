/**
 * WebKitGTK's own browser, on a screen in memory, with Playwright attached to its inspector.
 *
 * That gives one tab, and input that is made by scripts: it reaches the page's listeners, but pastes nothing,
 * captures no pointer and is no user's gesture. `realDrag` and `realClick` are for the tests that need those.
 */

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { expect, webkit } from "@playwright/test";
import WebSocket from "ws";

/** The height of the browser's own toolbar. */
const TOOLBAR = 38;

export async function startScreen() {
  // By default the server resets when one test's browser leaves, and drops the next if that is connecting.
  const options = ["-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset"];
  const server = spawn("Xvfb", options, { stdio: ["ignore", "pipe", "ignore"] });
  const [number] = await once(server.stdout, "data");
  process.env.DISPLAY = `:${parseInt(number)}`;
  return () => server.kill();
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

function xdotool(...words) {
  execFileSync("xdotool", words.map(String));
}

/** Does something with the screen's own mouse, and waits for its event, so that no two moves are merged. */
async function useMouse(page, type, ...words) {
  await page.evaluate((type) => {
    globalThis.heard = new Promise((resolve) => addEventListener(type, () => resolve(null), true));
  }, type);
  xdotool(...words);
  await page.evaluate("heard");
}

/** Presses at the first place, moves through the rest, and lets go. */
export async function realDrag(page, places) {
  const [first, ...rest] = places.map(([x, y]) => ["mousemove", Math.round(x), Math.round(TOOLBAR + y)]);
  await useMouse(page, "pointerdown", ...first, "mousedown", 1);
  for (const move of rest) await useMouse(page, "pointermove", ...move);
  await useMouse(page, "pointerup", "mouseup", 1);
}

export async function realClick(locator) {
  await locator.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await locator.boundingBox();
  await realDrag(locator.page(), [[x + width / 2, y + height / 2]]);
}

/** Starts a browser that keeps all its data in `folder`, and gives its page and a way to end it. */
export async function startWebKit(folder, { width, height }) {
  const address = `127.0.0.1:${await freePort()}`;
  const homes = { XDG_DATA_HOME: folder, XDG_CACHE_HOME: folder, XDG_CONFIG_HOME: folder };
  const settings = {
    WEBKIT_INSPECTOR_HTTP_SERVER: address,
    WEBKIT_DISABLE_COMPOSITING_MODE: "1",
    NO_AT_BRIDGE: "1",
  };
  const env = { ...process.env, ...homes, ...settings };
  const child = spawn(process.env.WEBKIT, ["about:blank"], {
    env,
    stdio: ["ignore", "ignore", "pipe"],
    detached: true,
  });
  let complaints = "";
  child.stderr.on("data", (text) => (complaints += text));
  const stop = () => process.kill(-child.pid, "SIGKILL");
  try {
    let path;
    await expect(async () => {
      [path] = /socket\/\d+\/\d+\/WebPage/.exec(await (await fetch(`http://${address}/`)).text());
    }).toPass({ intervals: [30], timeout: 30_000 });
    let socket;
    const transport = {
      open() {
        socket = new WebSocket(`ws://${address}/${path}`);
        socket.on("message", (message) => transport.onmessage(JSON.parse(message)));
        socket.on("error", () => transport.onclose());
      },
      send: (message) => socket.send(JSON.stringify(message)),
      close: () => socket.terminate(),
    };
    const browser = await webkit.connectOverCDP(transport);
    const [page] = browser.contexts()[0].pages();
    const window = [
      "search",
      "--sync",
      "--all",
      "--onlyvisible",
      "--pid",
      child.pid,
      "--class",
      "MiniBrowser",
    ];
    xdotool(...window, "windowsize", width, height + TOOLBAR);
    await expect
      .poll(() => page.evaluate(() => [innerWidth, innerHeight]), { intervals: [30] })
      .toEqual([width, height]);
    return { page, stop: () => browser.close().finally(stop) };
  } catch (error) {
    const ending = child.exitCode ?? child.signalCode;
    if (ending !== null) throw new Error(`MiniBrowser ended (${ending}): ${complaints}`, { cause: error });
    stop();
    throw error;
  }
}
