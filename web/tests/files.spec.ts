import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { App, expect, GLIDER, life, test } from "./app";

const FADE = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n";

function send(page, type, { text, name }) {
  return page.locator("#cells").evaluate(
    (target, [type, text, name]) => {
      const data = new DataTransfer();
      if (name) data.items.add(new File([text], name));
      else data.setData("text/plain", text);
      const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
      target.dispatchEvent(
        type === "drop" ? new DragEvent(type, options) : new ClipboardEvent(type, options),
      );
    },
    [type, text, name],
  );
}

test("a file is dropped and a pattern is pasted, with their messages", async ({ app, page }) => {
  await send(page, "drop", { name: "pairs.txt", text: "0 0\n1 0\n5 2\n" });
  await expect(app.messages).toContainText(/pairs.txt: .* \(xy or yx as “Format”/);
  await send(page, "paste", { text: `Look at this:\n[code]\n${GLIDER}\n[/code]` });
  await app.shows({ population: 5 });
  await expect(app.messages).not.toContainText("pairs.txt");
});

test("a pattern that is opened while the engine downloads is left as it is", async ({ page }) => {
  const download = new Promise((resolve) => page.route("**/session*.wasm", resolve));
  await page.goto("./");
  const route = await download;
  await send(page, "paste", { text: GLIDER });
  await route.continue();
  const app = new App(page);
  await app.shows({ population: 5 });
  expect(await app.rows()).toEqual(["010", "001", "111"]);
  await app.shows({ generation: 0 });
});

test("a refusal's advice can be followed", async ({ app, page }) => {
  await app.choose(app.file("pairs.txt", "0 0\n1 0\n2 0\n"));
  await page.getByText("How to read", { exact: true }).click();
  await app.submit("reading", { format: "yx" }, "Open the last file again");
  expect(await app.rows()).toEqual(["1", "1", "1"]);
});

test("a rule file is opened with its pattern, and is still there after a reload", async ({ app, page }) => {
  const pattern = app.file("dot.rle", "x = 1, y = 1, rule = Fade\nA!");
  await app.choose(pattern);
  await expect(app.messages).toContainText("open the .rule file together with the pattern");
  await app.open(pattern, app.file("Fade.rule", FADE));
  await app.hasStored({ population: 1 });
  await page.reload();
  await app.shows({ population: 1 });
  await app.goTo(1);
  expect(`${await app.save("rle")}`).toMatch(/^B!$[^]*@RULE Fade/m);
});

test("a bad file and a world too large give a message, and leave the last world", async ({ app }) => {
  await app.open(app.file("glider.rle", GLIDER));
  await app.goTo(4);
  await app.choose(app.file("bad.rle", "x = 3, y = 3\nbo$2b?o$3o!"));
  await expect(app.messages).toContainText("bad.rle: line 2");
  await app.panel("World");
  await app.submit("random", { width: 4294967297, height: 1 }, "Fill");
  await expect(app.messages).toContainText("each side must be");
  await app.submit("random", { width: 65536 * 4, height: 65536 }, "Fill");
  await expect(app.messages).toContainText("more than the memory limit");
  await app.shows({ generation: 4 });
  expect(await app.rows()).toEqual(["010", "001", "111"]);
});

test("when the browser refuses memory, the engine starts again with the last world @desktop", async ({
  playwright,
  baseURL,
}) => {
  const args = ["--js-flags=--wasm-max-mem-pages=1024"];
  const browser = await playwright.chromium.launch({ executablePath: process.env.CHROMIUM, args });
  const app = new App(await browser.newPage({ baseURL }));
  await app.visit();
  await app.startEmpty();
  await app.stroke([0, 0], [3, 0]);
  await app.hasStored({ population: 4 });
  await app.panel("World");
  await app.submit("random", { width: 30000, height: 30000 }, "Fill");
  await expect(app.messages).toContainText("needs more memory than the browser gives");
  await app.goTo(2);
  expect(await app.rows()).toEqual(["0110", "1001", "0110"]);
  await browser.close();
});

test("every format and picture is what the command writes @desktop", async ({ app, page }) => {
  const path = app.file("ship.rle", "#N Ship\nx = 5, y = 4, rule = B36/S23\nbo2bo$o$o3bo$4o!");
  await app.open(path);
  const formats = await page
    .locator("#save-form [name=format] option")
    .evaluateAll((all) => all.map(({ value }) => value));
  expect(formats).toHaveLength(14);
  for (const format of formats.filter((format) => format !== "packed")) {
    expect(await app.save(format), format).toEqual(life("run", path, "--format", format));
  }
  expect(gunzipSync(await app.save("rle", true))).toEqual(life("run", path, "--format", "rle"));
  await app.save("cells");
  await expect(app.messages).toContainText("B36/S23");

  await app.panel("Files");
  for (const type of ["png", "gif"]) {
    const picture = await app.download(() =>
      app.submit("picture", { cellSize: 9 }, `Save ${type.toUpperCase()}`),
    );
    life("render", path, "--cell-size", 9, "-o", `${path}.${type}`);
    expect(picture).toEqual(readFileSync(`${path}.${type}`));
  }
});

test("a link carries the world, its rule and its generation", async ({ app, page, context }) => {
  await app.open(app.file("brain.rle", "x = 2, y = 2, rule = /2/3:T30,20\nBA$BA!"));
  await app.goTo(9);
  const expected = await app.save("mc");
  await app.panel("Files");
  await app.press("Copy a link");
  const link = await page.getByLabel("To share").inputValue();
  const other = new App(await context.newPage());
  await other.page.emulateMedia({ reducedMotion: "reduce" });
  await other.visit(new URL(link).hash);
  expect(await other.save("mc")).toEqual(expected);
  await other.visit(new URL(link).hash.slice(0, -24));
  await expect(other.messages).toContainText(/link/);
});

test("a link that was once handed out still opens", async ({ app, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await app.visit(
    "#title=Glider&world=H4sIAAAAAAACA6tQsFUw1lGohFBFpTmpQJaTsX6wkTFXUr6KERAb5ytyAQAnjnP7JwAAAA",
  );
  await expect(page.locator("#title")).toHaveText("Glider");
  expect(await app.rows()).toEqual(["010", "001", "111"]);
});

test("text from a file or a link is never markup", async ({ app, page }) => {
  const markup = "<img src=x id=planted>";
  await app.open(app.file(markup, `x = 1, y = 1, rule = Fade\nA!\n${FADE}@NAMES\n1 ${markup}`));
  await expect(page.getByRole("button", { name: `State 1: ${markup}` })).toBeVisible();
  await app.visit(`#pattern=${markup}`);
  await expect(app.messages).toContainText(markup);
  await expect(page.locator("#planted")).toHaveCount(0);
});

test("a change of rule keeps a grid that the fields cannot spell", async ({ app }) => {
  for (const grid of ["T24+5,24", "K24,24*", "T0,20"]) {
    await app.open(
      app.file(`${grid.replace(/\W/g, "")}.rle`, `x = 3, y = 3, rule = B3/S23:${grid}\nbo$2bo$3o!`),
    );
    await app.panel("World");
    await app.submit("rule", { rule: "HighLife" }, "Apply");
    await expect.poll(async () => `${await app.save("rle")}`).toContain(`B36/S23:${grid}`);
  }
});

test("marks are kept, and a pattern of another rule is placed only under the world's", async ({
  app,
  page,
}) => {
  await app.open(app.file("marked.rle", "#C lifework-keep-states\nx = 3, y = 1, rule = LifeHistory\nABC!"));
  await app.shows({ population: 2 });
  await app.panel("Files");
  await app.submit("open", { text: "#O Ann\nx = 1, y = 1, rule = B36/S23\no!" });
  await page.locator("#open-form button[value=place]").click();
  await expect(page.getByText("give both one rule")).toBeVisible();
  await page.locator("#reading summary").click();
  await app.submit("reading", { rule: "Life" });
  await page.locator("#open-form button[value=place]").click();
  await expect(page.locator("#cells")).toHaveAttribute("data-cursor", "place");
  await app.closePanel();
  await app.stroke([1, 0]);
  await app.shows({ population: 3 });
  expect(`${await app.save("rle")}`).toMatch(/^#O Ann\n.*LifeHistory\n.*C/s);
});

test("a saved world keeps its chance", async ({ app }) => {
  const run = ["run", "--random", "30x20", "--seed", 5, "--noise", 0.02, "--format", "rle"];
  await app.open(app.file("noisy.rle", life(...run, "-n", 7)));
  await app.goTo(12);
  expect(`${await app.save("rle")}`).toBe(`${life(...run, "-n", 12)}`);
});

test("a world that release 372af11 stored comes back, though its request is refused afresh", async ({
  app,
  page,
}) => {
  await app.open(app.file("glider.rle", GLIDER));
  await app.hasStored({ population: 5 });
  await page.evaluate(async () => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open("lifework"));
    const worlds = database.transaction("worlds", "readwrite").objectStore("worlds");
    const kept = await result(worlds.get(history.state.key));
    Object.assign(kept.source.request, { edges: "dead", rule: "Bugs", keepStates: true });
    await result(worlds.put(kept, history.state.key));
  });
  await page.reload();
  await expect(page.locator("#position")).toContainText("R5,");
  expect(`${await app.save("rle")}`).toContain(":P3,3");
});
