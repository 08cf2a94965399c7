import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { address, App, expect, FADE, GLIDER, life, test } from "./app";

test("a file is dropped and a pattern is pasted, with their messages", async ({ app }) => {
  await app.send("drop", { name: "pairs.txt", text: "0 0\n1 0\n5 2\n" });
  await expect(app.messages).toContainText(/pairs.txt: .* \(xy or yx as “Format”/);
  await app.send("paste", { text: `Look at this:\n[code]\n${GLIDER}\n[/code]` });
  await app.shows({ population: 5 });
  await expect(app.messages).not.toContainText("pairs.txt");
});

test("a pattern that is opened while the engine downloads is left as it is", async ({ page }) => {
  const download = new Promise((resolve) => page.route("**/session*.wasm", resolve));
  await page.goto(address(), { waitUntil: "commit" });
  const [route, app] = [await download, new App(page)];
  await app.send("paste", { text: GLIDER });
  await route.continue();
  await app.shows({ population: 5 });
  expect(await app.rows()).toEqual(["010", "001", "111"]);
  await app.shows({ generation: 0 });
});

test("a refusal's advice can be followed @chromium", async ({ app, page }) => {
  await app.choose(app.file("pairs.txt", "0 0\n1 0\n2 0\n"));
  await page.getByText("How to read", { exact: true }).click();
  await app.submit("reading", { format: "yx" }, "Open the last file again");
  expect(await app.rows()).toEqual(["1", "1", "1"]);
});

test("a rule file is opened with its pattern, and is still there after a reload", async ({ app, page }) => {
  const pattern = app.file("dot.rle", "x = 1, y = 1, rule = Fade\nA!");
  await app.choose(pattern);
  await expect(app.messages).toContainText("open the .rule file together with the pattern");
  // A rule is known by its own name, whatever its file is called.
  await app.open(pattern, app.file("download (1).txt", `# Saved by a browser\n${FADE}`));
  await app.reload();
  await app.goTo(1);
  expect(`${await app.save("rle")}`).toMatch(/^B!$[^]*@RULE Fade/m);
  await app.startEmpty();
  await expect(page.locator("#position")).toContainText("Fade");
});

test("a bad file and a world too large give a message, and leave the last world @chromium", async ({
  app,
}) => {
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

test("when the browser refuses memory, the engine starts again with the last world @desktop @chromium", async ({
  playwright,
  baseURL,
}) => {
  const args = ["--js-flags=--wasm-max-mem-pages=1024"];
  const browser = await playwright.chromium.launch({ executablePath: process.env.CHROMIUM, args });
  const app = new App(await browser.newPage({ baseURL }));
  await app.visit();
  await app.startEmpty();
  await app.stroke([0, 0], [3, 0]);
  await app.panel("World");
  await app.submit("random", { width: 30000, height: 30000 }, "Fill");
  await expect(app.messages).toContainText("needs more memory than the browser gives");
  await app.goTo(2);
  expect(await app.rows()).toEqual(["0110", "1001", "0110"]);
  await browser.close();
});

test("every format and picture is what the command writes @desktop @chromium", async ({ app, page }) => {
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

test("text from a file or a link is never markup", async ({ app, page }) => {
  const markup = "<img src=x id=planted>";
  await app.open(app.file(markup, `x = 1, y = 1, rule = Fade\nA!\n${FADE}@NAMES\n1 ${markup}`));
  await app.press("Draw");
  await app.lists([markup]);
  await app.closePanel();
  await expect(page.getByRole("button", { name: `State 1: ${markup}` })).toBeVisible();
  await app.follow(`#pattern=${markup}`);
  await expect(app.messages).toContainText(markup);
  await expect(page.locator("#planted")).toHaveCount(0);
});

test("marks are kept, and a pattern of another rule is placed only under the world's @chromium", async ({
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

test("a saved world keeps its chance @chromium", async ({ app }) => {
  const run = ["run", "--random", "30x20", "--seed", 5, "--noise", 0.02, "--format", "rle"];
  await app.open(app.file("noisy.rle", life(...run, "-n", 7)));
  await app.goTo(12);
  expect(`${await app.save("rle")}`).toBe(`${life(...run, "-n", 12)}`);
});

test("a bad rule file is refused at once, and a mended one replaces the old @desktop", async ({ app }) => {
  await app.open(app.file("dot.rle", "x = 1, y = 1, rule = Fade\nA!"), app.file("Fade.rule", FADE));
  for (const [name, text] of [
    ["Fade.rule", FADE.replace(":3", ":three")],
    ["Life.rule", "nonsense"],
  ]) {
    await app.choose(app.file(name, text));
    await expect(app.messages.locator(".error")).toContainText(name);
  }
  await app.reload();
  await app.hasTitle("dot.rle");
  await app.send("paste", { text: `${FADE.replace(":3", ":4").replace("0,2", "0,3")}` });
  await expect(app.messages).toContainText("can now use the rule Fade");
  await app.panel("World");
  await app.press("Apply");
  await expect(app.page.locator("#states button")).toHaveCount(3);
  await app.goTo(1);
  expect(`${await app.save("rle")}`).toMatch(/^C!$/m);
});

test("a download that fails is put in words @desktop", async ({ page }) => {
  const app = new App(page);
  await page.route("**/session*.wasm", (route) => route.abort());
  await page.goto(address());
  await expect(app.messages).toContainText(
    "The engine could not be downloaded (no answer; check the connection",
  );
  await page.route("**/garden*", (route) => route.abort());
  await app.panel("Exercises");
  await app.press("Print as text");
  await expect(page.getByRole("alert")).toContainText("The sample could not be downloaded (no answer");
});

test("when the stack overflows, the engine starts again with the last world @desktop", async ({ page }) => {
  const app = new App(page);
  // After Step, the engine's look at the clock recurses without end, and so meets this browser's own kind of error.
  await app.prepareWorkers(() => {
    const [now, endless] = [performance.now.bind(performance), () => 1 + endless()];
    addEventListener("message", ({ data }) => {
      if (JSON.stringify(data).includes('"step"'))
        performance.now = () => (new Error().stack.includes("wasm") ? endless() : now());
    });
  });
  await app.visit("#pattern=block");
  await app.startEmpty();
  await app.stroke([0, 0], [3, 0]);
  await app.shows({ population: 4 });
  await app.press("Step");
  await expect(app.messages).toContainText("needs more memory than the browser gives");
  await app.goTo(2);
  expect(await app.rows()).toEqual(["0110", "1001", "0110"]);
  await page.locator("#cells").press("Control+a");
  await page.locator("#cells").press("Delete");
  await app.shows({ population: 0 });
  await app.reload();
  await app.shows({ generation: 2, population: 0 });
});
