import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { test as base, expect, type Page } from "@playwright/test";

export { expect };

export const root = fileURLToPath(new URL("../../", import.meta.url));
export const GLIDER = "x = 3, y = 3\nbo$2bo$3o!";

/** What the native command prints. */
export function life(...words) {
  const options = { maxBuffer: 1 << 28, stdio: "pipe" } as const;
  return execFileSync(process.env.LIFE ?? `${root}target/release/life`, words.map(String), options);
}

export class App {
  constructor(readonly page: Page) {}

  async visit(fragment = "") {
    await this.page.goto(`./${fragment}`);
    await expect(this.page.locator("#title")).not.toBeEmpty();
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

  async closePanel() {
    if (await this.button("Close the panel").isVisible()) await this.press("Close the panel");
  }

  /** Sets fields by their names, and presses the form's button. */
  async submit(id, fields, button) {
    const form = this.page.locator(`#${id}-form`);
    for (const [name, value] of Object.entries(fields)) {
      const field = form.locator(`[name=${name}]`);
      if (typeof value === "boolean") await field.setChecked(value);
      else if (await field.evaluate(({ tagName }) => tagName === "SELECT"))
        await field.selectOption(`${value}`);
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
    await this.page.locator("[name=files]").setInputFiles(paths);
  }

  async open(path, ...others) {
    await this.choose(path, ...others);
    await expect(this.page.locator("#title")).toHaveText(path.split("/").at(-1));
    await this.closePanel();
  }

  async startEmpty() {
    await this.panel("World");
    await this.press("Start empty");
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

  /** Waits until the browser has stored a world with these figures, as a reload needs. */
  async hasStored(figures) {
    const latest = async () => {
      const opening = indexedDB.open("lifework");
      const result = (request) =>
        new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const database = await result(opening);
      const kept = await result(database.transaction("worlds").objectStore("worlds").get(history.state.key));
      return [...(kept.stages.findLast(Boolean) ?? kept.source.content)];
    };
    await this.page.waitForFunction(() => history.state?.key);
    await expect(async () => {
      const path = this.file("stored", Buffer.from(await this.page.evaluate(latest)));
      expect(JSON.parse(life("run", path, "--format", "json"))).toMatchObject(figures);
    }).toPass({ timeout: 20_000 });
  }

  async generation() {
    return BigInt(await this.page.locator("#generation").getAttribute("title"));
  }

  async download(start) {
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

/** Every test also checks that the page throws nothing, and asks no other server for anything. */
export const test = base.extend<{ app: App }>({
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
    await expect.poll(() => app.generation(), { intervals: [50] }).toBeGreaterThan(100n);
    await use(app);
    expect(faults).toEqual([]);
  },
});
