import { address, App, expect, GLIDER, life, test } from "./app";

test("the last edit survives a reload, with the generation and the start", async ({ app }) => {
  await app.startEmpty();
  await app.stroke([-4, 1], [5, 1]);
  await app.shows({ population: 10 });
  await app.reload();
  await app.shows({ population: 10 });
  await app.goTo(7);
  await app.press("Draw");
  await app.stroke([0, 1]);
  const rows = await app.rows();
  await app.goTo(9);
  await app.reload();
  await app.shows({ generation: 9 });
  await app.press("Reset");
  expect(await app.rows()).toEqual(rows);
  await app.press("Undo");
  expect(await app.rows()).toEqual(["1111111111"]);
  await app.lists(["Untitled"]);
  // Neither that undo nor an edit after it costs the stored edit.
  await app.closePanel();
  await app.page.locator("#cells").press("Control+a");
  await app.page.locator("#cells").press("Delete");
  await app.lists(["Untitled (copy)", "Untitled"]);
  await app.reopen("Untitled");
  await app.closePanel();
  await app.press("Reset");
  expect(await app.rows()).toEqual(rows);
});

test("a click on a row is not lost when that row is redrawn meanwhile @desktop", async ({ app, page }) => {
  await app.show(GLIDER, "glider.rle");
  await app.lists(["glider.rle"]);
  const open = page.locator("#saved-list .open");
  await open.evaluate((button) => button.addEventListener("click", () => (document.title = "clicked")));
  await open.hover();
  await page.mouse.down();
  await app.button("Step").evaluate((button: HTMLElement) => button.click());
  await expect(open).toContainText("gen. 1");
  await page.mouse.up();
  await expect(page).toHaveTitle("clicked");
});

test("each world that is opened is listed, and is reopened, renamed, exported and deleted", async ({
  app,
  page,
}) => {
  await app.startEmpty();
  await app.stroke([0, 1], [3, 1]);
  await app.shows({ population: 4 });
  await app.show(GLIDER, "glider.rle");
  await app.follow("#pattern=acorn");
  await app.hasTitle("acorn");
  await app.comeBack();
  await expect(app.messages).toContainText("earlier worlds are under Saved");
  await app.lists(["acorn", "glider.rle", "Untitled"]);
  const dots = (all) =>
    all.map(
      (canvas) =>
        canvas
          .getContext("2d")
          .getImageData(0, 0, 8, 8)
          .data.filter((byte) => byte === 255).length,
    );
  expect(await page.locator("#saved-list canvas").evaluateAll(dots)).toEqual([7, 5, 4]);

  await app.reopen("Untitled");
  expect(await app.rows()).toEqual(["1111"]);
  await app.panel("Saved");
  await app.press("Rename Untitled");
  await page.getByLabel("Name", { exact: true }).fill("<b>Line");
  await page.keyboard.press("Enter");
  await app.hasTitle("<b>Line");
  for (const [name, cells] of [
    ["<b>Line", "4o!"],
    ["glider.rle", "bo$2bo$3o!"],
  ])
    expect(`${await app.download(() => app.press(`Export ${name}`))}`).toContain(cells);

  await app.press("Delete <b>Line");
  await app.lists(["acorn", "glider.rle"]);
  await app.press("Put back");
  await app.lists(["acorn", "glider.rle", "<b>Line"]);
  await app.press("Delete those never edited");
  await app.lists(["<b>Line"]);
  await app.reload();
  await app.hasTitle("<b>Line");
});

test("a link in the same tab replaces nothing, and Back returns to the work @desktop", async ({
  app,
  page,
}) => {
  await app.startEmpty();
  await app.stroke([0, 1], [3, 1]);
  await app.shows({ population: 4 });
  await app.follow("#pattern=acorn");
  await app.shows({ population: 7 });
  // A link leaves the address once its world is stored. A reload at that very moment opens it a second time.
  await page.waitForFunction(() => location.hash === "");
  await app.reload();
  await app.shows({ population: 7 });
  await page.evaluate(() => history.back());
  await app.shows({ population: 4 });
  await app.lists(["acorn", "Untitled"]);
});

test("the gallery's gun comes back far off, and the welcome is kept only once it is used @desktop", async ({
  app,
  page,
}) => {
  await app.panel("Patterns");
  await app.press("Gosper glider gun");
  await app.lists(["Gosper glider gun"]);
  await app.goTo(1_000_000_000);
  await expect(page.locator("#position")).not.toContainText("Going");
  await app.lists(["Gosper glider gun"]);
  await expect(page.locator("#saved-list")).toContainText("gen. 1,000,000,000");
  await app.reload();
  await app.shows({ generation: 1_000_000_000 });
  await app.comeBack();
  await expect(app.button("Pause")).toBeVisible();
  await app.goTo(5000);
  await app.reload();
  await app.shows({ generation: 5000 });
  await app.lists(["Gosper glider gun", "Gosper glider gun"]);
});

test("a world that is playing comes back where it had got to @desktop", async ({ app }) => {
  await app.show(GLIDER);
  await app.press("Play");
  await expect.poll(() => app.generation()).toBeGreaterThan(3n);
  await app.reload();
  await expect.poll(() => app.generation()).toBeGreaterThan(3n);
  await expect(app.button("Play")).toBeVisible();
});

test("a page that is frozen for the Back button saves again afterwards, and holds nothing up meanwhile @desktop", async ({
  app,
  page,
}) => {
  await app.show("x = 2, y = 2\n2o$2o!", "block.rle");
  // Playwright cannot follow a page out of the cache, so the events of that are made here.
  await page.evaluate(() => {
    for (const type of ["pagehide", "pageshow"])
      dispatchEvent(new PageTransitionEvent(type, { persisted: true }));
  });
  await app.panel("World");
  await app.submit("rule", { rule: "HighLife" }, "Apply");
  await app.press("Play");
  await app.lists(["block.rle"]);
  await expect(page.locator("#saved-list")).toContainText("B36/S23");
  await app.comeBack();
  await app.lists(["block.rle"]);
  await app.press("Delete block.rle");
  await app.lists([]);
});

test("a small world is stored at once, however slow its last packing was @desktop", async ({ app, page }) => {
  // While the worker answers a call, a minute passes at each of its looks at the clock.
  await app.prepareWorkers(() => {
    const [now, post] = [performance.now.bind(performance), postMessage];
    let [leap, lead] = [0, 0];
    addEventListener("message", () => (leap = 60_000));
    globalThis.postMessage = (news, options) => {
      if (!news.keeping) leap = 0;
      post(news, options);
    };
    performance.now = () => now() + (lead += new Error().stack.includes("wasm") ? 0 : leap);
  });
  await app.comeBack();
  await app.show(GLIDER, "glider.rle");
  await app.panel("World");
  await app.submit("rule", { rule: "HighLife" }, "Apply");
  await app.lists(["glider.rle"]);
  await expect(page.locator("#saved-list")).toContainText("B36/S23");
});

/** Keeps the store busy until the page's `isFreed` is set. */
async function holdUpStore(page) {
  await page.evaluate(async () => {
    const opening = indexedDB.open("lifework-saved");
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const parts = opening.result.transaction("parts", "readwrite").objectStore("parts");
    const holdUp = () => globalThis.isFreed || (parts.count().onsuccess = holdUp);
    holdUp();
  });
}

test("the page asks before it goes while an edit is still being written @desktop", async ({ app, page }) => {
  await app.show(GLIDER, "glider.rle");
  await app.settle();
  await holdUpStore(page);
  await app.goTo(4);
  expect(await app.mayLeave()).toBe(true);
  await app.panel("World");
  await app.submit("rule", { rule: "HighLife" }, "Apply");
  await expect(page.locator("#position")).toContainText("B36/S23");
  expect(await app.mayLeave()).toBe(false);
  await page.evaluate("isFreed = true");
  await app.reload();
  await expect(page.locator("#position")).toContainText("B36/S23");
});

test("a store that never answers is said plainly @desktop @chromium", async ({ app, page }) => {
  await page.clock.install();
  await holdUpStore(page);
  await app.startEmpty();
  await app.stroke([0, 0], [2, 0]);
  await app.shows({ population: 3 });
  await page.clock.fastForward(60_000);
  await expect(app.messages).toContainText(/This world is not saved: .*no answer/);
});

test("edits after undoing an opening go to the world that is back @desktop", async ({ app }) => {
  await app.startEmpty();
  await app.stroke([0, 1], [3, 1]);
  await app.show(GLIDER, "glider.rle");
  await app.press("Undo");
  await app.hasTitle("Untitled");
  await app.stroke([4, 1]);
  await app.lists(["Untitled", "glider.rle"]);
  await app.comeBack();
  for (const [name, rows] of [
    ["Untitled", ["11111"]],
    ["glider.rle", ["010", "001", "111"]],
  ]) {
    await app.reopen(name);
    expect(await app.rows()).toEqual(rows);
  }
});

test("a large world's edit is stored before another is opened @desktop", async ({ app, page }) => {
  const soup = life("run", "--random", "600x600", "--seed", 1, "--format", "rle");
  await app.open(app.file("soup.rle", soup));
  await app.panel("World");
  await app.submit("rule", { rule: "HighLife" });
  // Both calls reach the worker before the wait for packing a large world is over.
  await page.evaluate(() => {
    document.querySelector("#rule-form").requestSubmit();
    document.querySelector("[data-idea=acorn]").click();
  });
  await app.hasTitle("Acorn");
  await app.lists(["Acorn", "soup.rle"]);
  await app.comeBack();
  await app.reopen("soup.rle");
  await expect(page.locator("#position")).toContainText("B36/S23");
});

test("two tabs with one world never overwrite each other @desktop @tabs", async ({ app, page }) => {
  await app.startEmpty();
  await app.stroke([0, 0], [1, 0]);
  await app.lists(["Untitled"]);
  await app.closePanel();
  const other = new App(await page.context().newPage());
  await other.visit();
  await other.lists(["Untitled"]);
  await other.press("Delete Untitled");
  await expect(other.messages).toContainText("open in another tab");
  await other.reopen("Untitled");
  await other.closePanel();
  await other.press("Draw");
  await other.stroke([0, 2]);
  await other.hasTitle("Untitled (copy)");
  await page.bringToFront();
  await app.stroke([2, 0], [4, 0]);
  await app.lists(["Untitled", "Untitled (copy)"]);
  for (const [tab, population] of [
    [app, 5],
    [other, 3],
  ]) {
    await tab.page.bringToFront();
    await tab.reload();
    await tab.shows({ population });
  }
});

test("without locks, as over plain HTTP, edits to a stored world go to one copy @desktop", async ({
  app,
  page,
}) => {
  await page.addInitScript(() => delete Navigator.prototype.locks);
  await app.comeBack();
  await app.show(GLIDER, "glider.rle");
  await app.lists(["glider.rle"]);
  await app.reload();
  for (const rule of ["B36/S23", "B38/S23"]) {
    await app.panel("World");
    await app.submit("rule", { rule }, "Apply");
    await app.lists(["glider.rle (copy)", "glider.rle"]);
    await expect(page.locator("#saved-list li")).toContainText([rule, "B3/S23"]);
  }
});

for (const [name, words] of [
  ["QuotaExceededError", "store is full"],
  ["SecurityError", "forbid this page to store"],
]) {
  test(`a store that gives a ${name} is said plainly, and is used once it works @desktop`, async ({
    app,
    page,
  }) => {
    await page.evaluate((name) => {
      const { put } = IDBObjectStore.prototype;
      IDBObjectStore.prototype.put = function (...values) {
        if (globalThis.isMended) return put.apply(this, values);
        throw new DOMException("refused", name);
      };
    }, name);
    await app.startEmpty();
    await app.stroke([0, 0], [2, 0]);
    await expect(app.messages).toContainText(new RegExp(`This world is not saved: .*${words}`));
    await app.press("Not saved");
    await expect(page.locator("#saved-failure")).toContainText(words);
    expect(await app.mayLeave()).toBe(false);
    await page.evaluate("isMended = true");
    await app.show(GLIDER);
    await app.lists(["pattern.rle"]);
    await expect(app.button("Not saved")).toBeVisible();
    await app.closePanel();
    await app.press("Undo", "Draw");
    await app.hasTitle("Untitled");
    await app.stroke([3, 0]);
    await expect(app.button("Not saved")).toBeHidden();
    await app.reload();
    await app.shows({ population: 4 });
  });
}

test("a store that really is full says so, and deleting makes room @desktop @chromium", async ({
  app,
  page,
}) => {
  const soup = (seed, side) => life("run", "--random", `${side}x${side}`, "--seed", seed, "--format", "pbm");
  const session = await page.context().newCDPSession(page);
  const limit = (quotaSize) =>
    session.send("Storage.overrideQuotaForOrigin", { origin: new URL(address()).origin, quotaSize });
  await limit(1_000_000);
  await app.reload();
  await app.open(app.file("one.pbm", soup(1, 400)));
  await app.lists(["one.pbm"]);
  await app.open(app.file("two.pbm", soup(2, 3000)));
  await app.press("Not saved");
  await expect(page.locator("#saved-failure")).toContainText("store is full");
  await limit(undefined);
  await app.press("Delete one.pbm");
  await app.lists(["two.pbm"]);
  await expect(app.button("Not saved")).toBeHidden();
});

test("a page that may open no store works, and says so @desktop", async ({ page }) => {
  await page.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("refused", "SecurityError");
    };
  });
  const app = new App(page);
  await app.visit("#pattern=acorn");
  await app.press("Not saved");
  await expect(page.locator("#saved-failure")).toContainText("forbid this page to store anything");
  await app.reload();
  await app.shows({ population: 7 });
});
