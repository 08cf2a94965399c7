import { expect, GLIDER, test } from "./app";

const ROWS = ["010", "001", "111"];

async function drawGlider(app) {
  for (const cell of [
    [0, -1],
    [1, 0],
    [-1, 1],
    [0, 1],
    [1, 1],
  ])
    await app.stroke(cell);
  await app.shows({ population: 5 });
}

async function play(app) {
  const first = await app.generation();
  await app.press("Play");
  await expect.poll(() => app.generation()).toBeGreaterThan(first + 1n);
}

test("reset returns to the last edit, after undo and redo too", async ({ app, page }) => {
  await page.locator("#cells").press("Control+a");
  await app.press("Clear", "Let go", "Fit", "Draw");
  await app.closePanel();
  await app.shows({ population: 0 });
  const generation = await app.generation();
  await drawGlider(app);
  await play(app);
  await app.press("Undo");
  await app.shows({ population: 4, generation });
  await app.press("Redo", "Reset");
  await app.shows({ population: 5, generation });
  expect(await app.rows()).toEqual(ROWS);
});

test("a move that is let go deletes nothing, and a turn that is undone tears nothing", async ({
  app,
  page,
}) => {
  await app.show("x = 5, y = 2\n5o$o!");
  await page.locator("#cells").press("Control+a");
  await app.press("Move");
  await expect(page.locator("#cells")).toHaveAttribute("data-cursor", "place");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Escape");
  await expect(page.locator("#position")).toContainText("5×2 selected");
  await app.press("Turn", "Undo", "Turn");
  expect(await app.rows()).toEqual(["11", "01", "01", "01", "01"]);
});

test("undoing an opening brings back the last world with its past and its view @desktop", async ({
  app,
  page,
}) => {
  await app.show(GLIDER, "glider.rle");
  await app.goTo(8);
  await app.press("Zoom out");
  await expect(page.locator("#position")).toContainText("zoom 12:1");
  await app.show("2o$2o!");
  await expect(page.locator("#position")).toContainText("zoom 24:1");
  await app.press("Undo");
  await app.hasTitle("glider.rle");
  await expect(page.locator("#position")).toContainText("zoom 12:1");
  await app.press("Step back");
  await app.shows({ generation: 7 });
  await app.press("Reset");
  await app.shows({ generation: 0 });
  await expect(app.messages).toBeEmpty();
});

test("a selection that is dragged over a torus's edge is turned whole @desktop", async ({ app, page }) => {
  await app.show("x = 3, y = 3, rule = B3/S23:T10,10\nbo$2bo$3o!");
  await page.locator("#cells").press("Control+a");
  await expect(page.locator("#position")).toContainText("3×3 selected");
  await app.stroke([0, 0], [2, 0], [5, 0]);
  await app.press("Turn");
  await app.stroke([5, 0], [2, 0], [0, 0]);
  expect((await app.rows()).slice(4, 7)).toEqual(["0000100000", "0000101000", "0000110000"]);
  await app.shows({ population: 5 });
});
