import { expect, GLIDER, life, test } from "./app";

test("a change of rule, a fill and an empty start keep a grid that the fields cannot spell @desktop", async ({
  app,
  page,
}) => {
  for (const [index, grid] of ["T40+5,30", "K40,30*", "T0,30"].entries()) {
    const shows = (rule) =>
      expect(page.locator("#position")).toContainText(
        new RegExp(`${rule}.*\\(${grid.replace(/[+*]/, "\\$&")}\\)`),
      );
    await app.show(`x = 3, y = 3, rule = B3/S23:${grid}\nbo$2bo$3o!`);
    await app.panel("World");
    await app.submit("rule", { rule: "HighLife" }, "Apply");
    await shows("B36/S23");
    await app.submit("random", { seed: index }, "Fill");
    await app.hasTitle(`Random 40×30, seed ${index}`);
    const fill = ["--random", "40x30", "--density", 0.35, "--seed", index, "--rule", `HighLife:${grid}`];
    expect(`${await app.save("rle")}`).toEqual(`${life("run", ...fill, "--format", "rle")}`);
    await app.startEmpty();
    await shows("B36/S23");
  }
});

test("a fill takes the chances as they are typed, and their own seed @desktop", async ({ app, page }) => {
  await app.press("Pause");
  await app.panel("World");
  await app.submit("rule", { rule: "", edges: "wrap" });
  await app.press("Fill");
  await expect(page.locator("#rule-form [name=rule]")).toBeFocused();
  await app.submit("rule", { rule: "Life", noise: "2" });
  await app.press("Fill");
  await expect(app.messages).toContainText("Noise takes a chance from 0 to 1");
  await app.hasTitle("Gosper glider gun");
  await app.submit("rule", { noise: "", synchrony: "0,5", seed: 77 });
  await page.locator("[name=noise]").pressSequentially("1%");
  await app.submit("random", { seed: 5 }, "Fill");
  await app.hasTitle(/seed 5/);
  await expect(page.locator("#position")).toContainText("synchrony 0.5 and noise 0.01");
  await expect(page.locator("#rule-form [name=seed]")).toHaveValue("77");
});

test("what is typed stays until the world changes, and is not passed off as the world's @desktop", async ({
  app,
  page,
}) => {
  const [rule, unapplied] = [page.locator("#rule-form [name=rule]"), page.locator("#unapplied")];
  await app.panel("World");
  await app.submit("rule", { rule: "HighLife" });
  await app.submit("look", { engine: "hashlife" });
  await app.press("Pause", "Reset");
  await app.shows({ generation: 0 });
  await expect(rule).toHaveValue("HighLife");
  await expect(unapplied).toBeVisible();
  await app.send("paste", { text: GLIDER });
  await expect(rule).toHaveValue("B3/S23");
  await app.submit("rule", { rule: "Life" }, "Apply");
  await expect(rule).toHaveValue("B3/S23");
  await app.submit("rule", { rule: "Seeds" });
  await app.closePanel();
  await app.panel("World");
  await expect(rule).toHaveValue("B3/S23");
  await expect(unapplied).toBeHidden();
});

test("identify is of a pattern's start, says so, and goes when that changes", async ({ app, page }) => {
  const result = page.locator("#identify .result");
  await app.panel("Patterns");
  await app.press("R-pentomino");
  await app.hasTitle("R-pentomino");
  await expect.poll(() => app.generation()).toBeGreaterThan(2n);
  await app.panel("Identify");
  await expect(result).toContainText(/^R-pentomino, from generation 0.*Lifespan1103/);
  await app.goTo(16);
  await app.panel("Identify");
  await app.submit("identify", { cells: "shown" }, "Identify");
  await expect(result).toContainText(/^R-pentomino, from generation 16.*Lifespan1087/);
  await app.press("Step");
  await expect(result).toBeEmpty();
  await app.submit("identify", { cells: "origin" }, "Identify");
  await expect(result).toContainText("Lifespan1103");
  await app.send("paste", { text: GLIDER });
  await expect(result).toBeEmpty();
});

test("the graph's range is only of generations that were seen, and long counts are rounded @desktop", async ({
  app,
  page,
}) => {
  const range = page.locator("#graph-range");
  await app.show("b2o$2o$bo!");
  await app.goTo(1103);
  await expect(range).toHaveText("116 at gen. 1,103");
  await page.getByLabel("Speed").fill("9");
  await app.press("Play");
  await expect(range).toHaveText("116 in samples from gen. 1,103");
  for (const [generation, text] of [
    [2n ** 100n, "1.268×10³⁰"],
    [10n ** 40n - 1n, "1.000×10⁴⁰"],
  ]) {
    await app.goTo(generation);
    await expect(page.locator("#generation")).toHaveText(text);
  }
});
