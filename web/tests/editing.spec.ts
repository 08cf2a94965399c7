import { browserName, expect, test } from "./app";

test.beforeEach(({ app }) => app.startEmpty());

test("strokes draw and erase, and are undone whole @chromium", async ({ app }) => {
  await app.stroke([-2, 1], [0, 1], [2, 1]);
  await app.stroke([0, 2]);
  expect(await app.rows()).toEqual(["11111", "00100"]);
  await app.stroke([-1, 1], [0, 1]);
  expect(await app.rows()).toEqual(["10011", "00100"]);
  await app.press("Undo", "Undo");
  await app.shows({ population: 5 });
  await app.press("Redo");
  await app.shows({ population: 6 });
});

test("a selection is turned, dragged, cut and pasted", async ({ app, page }) => {
  await app.stroke([0, 0], [2, 0], [2, 1]);
  await app.stroke([-3, 0]);
  await app.press("Select");
  await app.stroke([0, -1], [2, 1]);
  await expect(page.locator("#position")).toContainText("3×3 selected");
  await app.press("Turn");
  expect(await app.rows()).toEqual(["00001", "10001", "00011"]);
  await app.stroke([1, 0], [0, 0], [-1, 1]);
  expect(await app.rows()).toEqual(["101", "001", "011"]);
  await app.press("Cut");
  await app.shows({ population: 1 });
  await app.press("Paste", "Flip top to bottom");
  await app.stroke([2, 1]);
  expect(await app.rows()).toEqual(["100011", "000001", "000001"]);
});

test("a built-in pattern is placed in the world @chromium", async ({ app }) => {
  await app.stroke([-3, 0]);
  await app.panel("Patterns");
  await app.press("Place Glider");
  await expect(app.page.locator("#cells")).toHaveAttribute("data-cursor", "place");
  await app.closePanel();
  await app.stroke([1, 1]);
  expect(await app.rows()).toEqual(["100010", "000001", "000111"]);
});

test("states are drawn, and a rule that lacks them is refused @chromium", async ({ app }) => {
  await app.panel("World");
  await app.submit("rule", { rule: "WireWorld" }, "Apply");
  await app.closePanel();
  await app.page.getByRole("button", { name: "State 3" }).click();
  await app.stroke([0, 1], [3, 1]);
  await app.page.getByRole("button", { name: "State 1" }).click();
  await app.stroke([0, 1]);
  await app.press("Step");
  await app.shows({ generation: 1 });
  expect(`${await app.save("rle")}`).toContain("BA2C!");
  await app.panel("World");
  await app.submit("rule", { rule: "Life" }, "Apply");
  await expect(app.messages).toContainText("state");
  await expect(app.page.locator("#position")).toContainText("WireWorld");
});

test("the keyboard alone draws, selects, copies and runs @desktop @keys", async ({ app, page }) => {
  if (browserName() === "chromium")
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  const keys = async (text) => {
    for (const key of text.split(" ")) await page.keyboard.press(key);
  };
  await page.locator("#cells").focus();
  await keys("d Enter ArrowRight Enter ArrowRight Enter");
  await app.shows({ population: 3 });
  await keys("s Shift+ArrowLeft Control+c");
  // The clipboard may still hold another test's cells, so it cannot tell when the copy has ended.
  await expect(app.messages).toContainText("Copied as RLE");
  await keys("Control+v");
  await expect(app.messages).toContainText("Click to place");
  await keys("ArrowDown ArrowDown ArrowDown Enter . g");
  await app.shows({ generation: 1, population: 3 });
  await keys("9 Enter");
  await app.shows({ generation: 9 });
  await expect(page.locator("#cells")).toBeFocused();
  await app.button("Patterns").press("Enter");
  await expect(page.getByRole("heading", { name: "Patterns" })).toBeFocused();
  await keys("Escape r");
  await expect(app.button("Patterns")).toBeFocused();
  await app.shows({ generation: 0, population: 5 });
});

test("select, copy and paste need not wait for each other @desktop", async ({ app, page }) => {
  await app.stroke([0, 0], [2, 0]);
  await app.shows({ population: 3 });
  // No answer from the worker or the clipboard can come between events that are sent together.
  await page.locator("#cells").evaluate((cells) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "o!");
    for (const key of "ac")
      cells.dispatchEvent(new KeyboardEvent("keydown", { key, ctrlKey: true, bubbles: true }));
    cells.dispatchEvent(Object.assign(new Event("paste", { bubbles: true }), { clipboardData }));
  });
  await expect(page.locator("#cells")).toHaveAttribute("data-cursor", "place");
  await app.stroke([1, 2]);
  await app.shows({ population: 6 });
});
