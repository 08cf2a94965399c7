import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { test as base, expect, type Page } from "@playwright/test";
import { realDrag, startScreen, startWebKit } from "./webkit";

export { expect };

export const root = fileURLToPath(new URL("../../", import.meta.url));
export const GLIDER = "x = 3, y = 3\nbo$2bo$3o!";

/** What the native command prints. */
export function life(...words) {
  const options = { maxBuffer: 1 << 28, stdio: "pipe" } as const;
  return execFileSync(process.env.LIFE ?? `${root}target/release/life`, words.map(String), options);
}

export const FADE = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n";

export function browserName() {
  return test.info().project.use.browserName;
}

export function address(rest = "") {
  return test.info().project.use.baseURL + rest;
}

export class App {
  visits = 0;

  constructor(readonly page: Page) {}

  /** Waits until the page would let its user go without a question, and the store has ended its writes. */
  async settle() {
    await expect.poll(() => this.mayLeave(), { intervals: [30] }).toBe(true);
    await this.page.evaluate(async () => {
      const stores = await indexedDB.databases().catch(() => []);
      if (!stores.some(({ name }) => name === "lifework-saved")) return;
      const opening = indexedDB.open("lifework-saved");
      await new Promise((resolve) => (opening.onsuccess = resolve));
      const counting = opening.result.transaction("parts").objectStore("parts").count();
      await new Promise((resolve) => (counting.onsuccess = resolve));
    });
  }

  mayLeave() {
    return this.page.evaluate(() => dispatchEvent(new Event("beforeunload", { cancelable: true })));
  }

  async visit(fragment = "") {
    if (this.page.url().startsWith(address())) await this.settle();
    await this.page.goto(address(fragment));
    await expect(this.page.locator("#title")).not.toBeEmpty();
  }

  /** Follows a link to the page that is open already, which loads nothing. */
  async follow(fragment) {
    await this.page.evaluate((fragment) => (location.hash = fragment), fragment);
  }

  /** Has each of the world's workers call a function first, since only Chromium lets Playwright into one. */
  async prepareWorkers(prepare, value = null) {
    await this.page.addInitScript(
      (code) => {
        const create = URL.createObjectURL;
        URL.createObjectURL = (blob) =>
          create(blob.type.includes("javascript") ? new Blob([code, blob], { type: blob.type }) : blob);
      },
      `(${prepare})(${JSON.stringify(value)});`,
    );
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  async press(...names) {
    for (const name of names) await this.button(name).click();
  }

  async panel(name) {
    const tab = this.page.getByRole("navigation").getByRole("button", { name });
    if ((await tab.getAttribute("aria-expanded")) === "false") await tab.click();
  }

  /** The look and the click are one step, since the page may close the panel by itself in between. */
  async closePanel() {
    await this.page
      .locator("#close")
      .evaluate((button: HTMLElement) => button.checkVisibility() && button.click());
  }

  /** Sets fields by their names, and presses the form's button. */
  async submit(id, fields, button) {
    const form = this.page.locator(`#${id}-form`);
    for (const [name, value] of Object.entries(fields)) {
      const field = form.locator(`[name=${name}]`);
      // Playwright cannot clear a number's field in Firefox, nor any field in WebKit, so a script does.
      const clear = (field) => {
        if (field.tagName === "INPUT") field.value = "";
        return field.tagName;
      };
      if (typeof value === "boolean") await field.setChecked(value);
      else if ((await field.evaluate(clear)) === "SELECT") await field.selectOption(`${value}`);
      else await field.fill(`${value}`);
    }
    if (button) await form.getByRole("button", { name: button, exact: true }).click();
  }

  file(name, content) {
    const path = test.info().outputPath(name);
    writeFileSync(path, content);
    return path;
  }

  async choose(...paths) {
    await this.panel("Files");
    await this.pick("[name=files]", ...paths);
  }

  /** WebKit's inspector can be given no path, so it gets copies of the files. */
  async pick(selector, ...paths) {
    const copy = (path) => ({ name: basename(path), mimeType: "", buffer: readFileSync(path) });
    await this.page.locator(selector).setInputFiles(browserName() === "webkit" ? paths.map(copy) : paths);
  }

  /** Drops or pastes a text, or a file if it has a name. */
  async send(type, { text, name }, selector = "#cells") {
    await this.page.locator(selector).evaluate(
      (target, [type, bytes, name]) => {
        const [data, content] = [new DataTransfer(), Uint8Array.from(bytes)];
        if (name) data.items.add(new File([content], name));
        else data.setData("text/plain", new TextDecoder().decode(content));
        const event = new Event(type, { bubbles: true, cancelable: true });
        target.dispatchEvent(Object.assign(event, { dataTransfer: data, clipboardData: data }));
      },
      [type, [...Buffer.from(text)], name],
    );
  }

  async hasTitle(title) {
    await expect(this.page.locator("#title")).toHaveText(title);
  }

  /** Opens a pattern in the quickest way. */
  async show(text, name = "pattern.rle") {
    await this.send("drop", { text, name });
    await this.hasTitle(name);
    await this.closePanel();
  }

  /** The names in the list of worlds, the latest first. */
  async lists(names) {
    await this.panel("Saved");
    await expect(this.page.locator("#saved-list b")).toHaveText(names);
  }

  async reopen(name) {
    await this.panel("Saved");
    await this.page.locator("#saved-list .open", { has: this.page.getByText(name, { exact: true }) }).click();
    await this.hasTitle(name);
  }

  async reload() {
    await this.settle();
    await this.page.reload();
    await expect(this.page.locator("#title")).not.toBeEmpty();
  }

  /** Comes to the page with no history, as after the browser has been closed. */
  async comeBack() {
    if (this.page.url().startsWith(address())) await this.settle();
    await this.page.goto(address(`?visit=${(this.visits += 1)}`));
    await this.hasTitle("Gosper glider gun");
  }

  async open(path, ...others) {
    await this.choose(path, ...others);
    await expect(this.page.locator("#title")).toHaveText(path.split("/").at(-1));
    await this.closePanel();
  }

  async startEmpty() {
    await this.panel("World");
    await this.press("Start empty");
    await expect(this.button("Draw")).toHaveAttribute("aria-pressed", "true");
    await this.shows({ population: 0 });
    await this.closePanel();
  }

  async setOff(generation) {
    await this.closePanel();
    await this.page.getByLabel("Go to generation").fill(`${generation}`);
    await this.press("Go");
  }

  async goTo(generation) {
    await this.setOff(generation);
    await this.shows({ generation });
  }

  async shows(figures) {
    for (const [id, value] of Object.entries(figures)) {
      await expect(this.page.locator(`#${id}`)).toHaveAttribute("title", `${value}`);
    }
  }

  async generation() {
    return BigInt(await this.page.locator("#generation").getAttribute("title"));
  }

  /** Only Chromium tells Playwright of a download. In the others, the link that would start it is read. */
  async download(start) {
    if (browserName() !== "chromium") {
      await this.page.evaluate(() => {
        const create = (globalThis.createAddress ??= URL.createObjectURL);
        let latest;
        URL.createObjectURL = (blob) => create((latest = blob));
        globalThis.download = new Promise(
          (resolve) => (HTMLAnchorElement.prototype.click = () => resolve(latest)),
        );
      });
      await start();
      return Buffer.from(
        await this.page.evaluate(async () => (await (await globalThis.download).bytes()).toBase64()),
        "base64",
      );
    }
    const [download] = await Promise.all([this.page.waitForEvent("download"), start()]);
    return readFileSync(await download.path());
  }

  async save(format, gzip = false) {
    await this.panel("Files");
    const bytes = await this.download(() => this.submit("save", { format, gzip }, "Save"));
    await this.closePanel();
    return bytes;
  }

  /** The live cells' box, as rows of ones and zeros. */
  async rows() {
    return (await this.save("bits")).toString().trim().split("\n");
  }

  /** Where a cell is on the screen while the empty plane has just been fitted. */
  async cell(x, y) {
    const [box, side] = [await this.page.locator("#cells").boundingBox(), 24];
    return [box.x + box.width / 2 + side * (x + 0.5), box.y + box.height / 2 + side * (y + 0.5)];
  }

  /** Each step lists the place of each finger. One place is the mouse, if there is one. */
  async drag(...steps) {
    if (browserName() === "webkit") return realDrag(this.page, steps.flat());
    if (!test.info().project.use.hasTouch) {
      await this.page.mouse.move(...steps[0][0]);
      await this.page.mouse.down();
      for (const [place] of steps) await this.page.mouse.move(...place);
      return this.page.mouse.up();
    }
    const session = await this.page.context().newCDPSession(this.page);
    for (const [index, places] of [...steps, []].entries()) {
      const type = index === 0 ? "touchStart" : places.length > 0 ? "touchMove" : "touchEnd";
      await session.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: places.map(([x, y], id) => ({ x, y, id })),
      });
    }
  }

  async stroke(...cells) {
    await this.drag(...(await Promise.all(cells.map(async ([x, y]) => [await this.cell(x, y)]))));
  }

  /** The box of the bright or coloured pixels on a light canvas, as shares of its width and height. */
  async ink() {
    return this.page.locator("#cells").evaluate((canvas: HTMLCanvasElement) => {
      const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const box = { left: 1, top: 1, right: 0, bottom: 0 };
      for (let index = 0; index < width * height; index += 1) {
        if (data[4 * index] > 130) continue;
        const [x, y] = [(index % width) / width, Math.floor(index / width) / height];
        [box.left, box.right] = [Math.min(box.left, x), Math.max(box.right, x)];
        [box.top, box.bottom] = [Math.min(box.top, y), Math.max(box.bottom, y)];
      }
      return { width: box.right - box.left, x: (box.left + box.right) / 2, y: (box.top + box.bottom) / 2 };
    });
  }

  get messages() {
    return this.page.locator("#messages");
  }
}

const inAnyBrowser = base.extend({
  display: [
    async ({ browserName }, use) => {
      const stop = browserName === "webkit" ? await startScreen() : undefined;
      await use(null);
      stop?.();
    },
    { scope: "worker", auto: true },
  ],
  // Playwright's own fixtures would try to launch its own build of WebKit.
  launched: [
    async ({ playwright, browserName, channel, launchOptions }, use) => {
      const launching =
        browserName === "webkit" ? undefined : playwright[browserName].launch({ ...launchOptions, channel });
      await use(await launching);
      await (await launching)?.close();
    },
    { scope: "worker" },
  ],
  page: async ({ launched, viewport }, use, info) => {
    if (launched) {
      const context = await launched.newContext();
      await use(await context.newPage());
      await context.close();
    } else {
      const { page, stop } = await startWebKit(info.outputPath("webkit"), viewport);
      await use(page);
      await stop();
    }
  },
});

/** Every test also checks that the page throws nothing, and asks no other server for anything. */
export const test = inAnyBrowser.extend<{ app: App }>({
  app: async ({ page, baseURL }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => {
      if (!request.url().startsWith(baseURL) && !request.url().startsWith("blob:"))
        faults.push(request.url());
    });
    const app = new App(page);
    await app.visit();
    // The first world goes to generation 100, and then starts to play.
    await page.waitForFunction(() => document.querySelector("#generation").title > 100);
    await use(app);
    expect(faults).toEqual([]);
  },
});
