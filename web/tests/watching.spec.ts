import { expect, GLIDER, life, test } from "./app";

test("it opens on something alive, which pauses, steps, steps back and resets", async ({ app }) => {
  const first = await app.generation();
  await expect.poll(() => app.generation()).toBeGreaterThan(first + 5n);
  await app.press("Pause", "Reset");
  await app.shows({ generation: 0, population: 36 });
  await app.press("Step", "Step", "Step", "Step back");
  await app.shows({ generation: 2, population: 43 });
  await expect(app.page.locator("#graph-range")).toHaveText("36 to 43 since gen. 0");
  await app.press("Reset", "Step back");
  await expect(app.messages).toContainText("This run starts at generation 0");
});

test("it starts paused for those who prefer less motion @chromium", async ({ app, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await app.visit();
  await expect.poll(async () => (await app.ink()).width).toBeGreaterThan(0.3);
  await app.shows({ generation: 100 });
  await page.waitForTimeout(600);
  await app.shows({ generation: 100 });
  await expect(app.button("Play")).toBeVisible();
});

test("the arrow keys work the speed's slider, and pan when the cells have the focus @desktop @keys", async ({
  app,
  page,
}) => {
  await app.open(app.file("glider.rle", GLIDER));
  await page.getByLabel("Speed").press("ArrowRight");
  await expect(page.locator("#speed-name")).toHaveText("30/s");
  await page.locator("#cells").press("ArrowDown");
  await expect.poll(async () => (await app.ink()).y).toBeCloseTo(0.375, 2);
  expect((await app.ink()).x).toBeCloseTo(0.5, 2);
});

test("the top speed is exponential, and the whole of the result can be seen @chromium", async ({
  app,
  page,
}) => {
  await app.press("Follow");
  await page.getByLabel("Speed").fill("12");
  await expect.poll(() => app.generation()).toBeGreaterThan(1_000_000n);
  await app.goTo(10n ** 40n);
  await app.shows({
    population: /"population":(\d+)/.exec(life("run", "gosper-gun", "-n", "1e40", "--format", "json"))[1],
  });
  await app.press("Fit");
  await expect(page.locator("#position")).toContainText("zoom 1:2¹²");
  await expect.poll(async () => (await app.ink()).width).toBeGreaterThan(0.3);
});

test("dragging pans, the buttons zoom, and fit and follow find the pattern", async ({ app }) => {
  await app.open(app.file("glider.rle", GLIDER));
  await expect.poll(async () => (await app.ink()).x).toBeCloseTo(0.5, 1);
  await app.stroke([0, 0], [2, 3], [4, 5]);
  await expect.poll(async () => (await app.ink()).y).toBeGreaterThan(0.65);
  await app.press("Fit");
  await expect.poll(async () => (await app.ink()).y).toBeCloseTo(0.5, 1);
  const { width } = await app.ink();
  await app.press("Zoom out");
  await expect.poll(async () => (await app.ink()).width / width).toBeCloseTo(0.5, 1);
  await app.press("Follow");
  await app.goTo(4_000_000);
  await expect.poll(async () => (await app.ink()).width / width).toBeCloseTo(0.5, 1);
});

test("the wheel zooms about the pointer @desktop", async ({ app, page }) => {
  await app.open(app.file("glider.rle", GLIDER));
  await page.mouse.move(...(await app.cell(-10, 0)));
  await page.mouse.wheel(0, 240);
  await expect(page.locator("#position")).toContainText("zoom 12:1");
  await expect
    .poll(async () => (await app.ink()).x)
    .toBeCloseTo(0.5 - 114 / (await page.locator("#cells").boundingBox()).width, 2);
});

test("a pinch zooms, and draws nothing @phone", async ({ app, page }) => {
  await app.open(app.file("glider.rle", GLIDER));
  await app.press("Draw");
  const fingers = (spread) => [
    [180 - spread, 350],
    [180 + spread, 350],
  ];
  await app.drag(fingers(100), fingers(75), fingers(50));
  await expect(page.locator("#position")).toContainText("zoom 12:1");
  await app.shows({ population: 5 });
});

test("a step that would never end can be looked at and stopped", async ({ app, page }) => {
  await app.panel("World");
  await app.submit("rule", { rule: "Seeds", edges: "wrap", width: 1001, height: 999 }, "Apply");
  await app.setOff("1e15");
  await expect(page.locator("#position")).toContainText("Going to 1.000×10¹⁵");
  await app.press("Follow");
  await expect(app.button("Follow")).toHaveAttribute("aria-pressed", "true");
  await app.press("Pause", "Step");
  await expect(page.locator("#position")).not.toContainText("Going");
  await app.press("Reset", "Undo");
  await expect(app.button("Play")).toBeVisible();
});

test("a paused page and its worker do nothing @desktop @chromium", async ({ app, page }) => {
  await app.press("Pause");
  const [worker] = page.workers();
  const countWork = () => {
    const scope = globalThis;
    scope.work = 0;
    for (const [owner, name] of [
      [scope, "setTimeout"],
      [scope, "requestAnimationFrame"],
      [MessagePort.prototype, "postMessage"],
    ]) {
      const original = owner[name];
      owner[name] = function (...values) {
        scope.work += 1;
        return original.apply(this, values);
      };
    }
  };
  const work = () => Promise.all([page, worker].map((place) => place.evaluate("work")));
  await Promise.all([page, worker].map((place) => place.evaluate(countWork)));
  const newWork = async () => {
    const before = await work();
    await page.waitForTimeout(1000);
    return (await work()).map((count, index) => count - before[index]);
  };
  await expect.poll(newWork).toEqual([0, 0]);
  await app.press("Play");
  expect(Math.min(...(await newWork()))).toBeGreaterThan(0);
});

test("the gallery opens patterns and soups, with the colours of their states @chromium", async ({
  app,
  page,
}) => {
  await app.panel("Patterns");
  await expect(page.locator("#gallery img").last()).toHaveJSProperty("naturalWidth", 256);
  await app.press("Pulsar");
  await expect(page.locator("#title")).toHaveText("Pulsar");
  await expect.poll(() => app.generation()).toBeGreaterThan(0n);
  await app.goTo(30);
  await app.shows({ population: 48 });
  await app.panel("Patterns");
  await app.press("Star Wars", "Draw");
  await expect(page.locator("#states button")).toHaveText(["1", "2", "3"]);
});

test("identify describes the world, and a long search can be stopped", async ({ app, page }) => {
  await app.follow("#pattern=r-pentomino");
  await expect(page.locator("#title")).toHaveText("r-pentomino");
  await app.panel("Identify");
  await expect(page.locator("#identify dl")).toContainText("Lifespan1103Population116");
  await expect(page.locator("#identify table")).toContainText("6gliderxq4_153");
  const json = await app.download(() => app.press("Save as JSON"));
  expect(JSON.parse(json)).toEqual(JSON.parse(life("identify", "r-pentomino", "--format", "json")));

  await app.panel("World");
  await app.submit("rule", { rule: "Seeds", edges: "wrap" });
  await app.submit("random", { width: 1001, height: 999, seed: 1 }, "Fill");
  await expect(page.locator("#position")).toContainText("B2/S");
  await app.panel("Identify");
  await expect(page.locator("#identify")).toContainText(/Generation [\d,]+…/);
  await app.press("Stop");
  await app.submit("identify", { limit: 10 }, "Identify");
  await expect(page.locator("#identify dl")).toContainText("unknown after 10 generations");
});
