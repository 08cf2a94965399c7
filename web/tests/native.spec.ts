import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { App, expect, life, root, test } from "./app";

test.describe("the cells are those of the native command @desktop", () => {
  const soups = [
    ["B3/S23", "wrap", 333, 77, "dense"],
    ["B3/S23", "none", 90, 120, "tiled"],
    ["B3/S23", "wrap", 128, 64, "hashlife"],
    ["B36/S23", "dead", 1000, 700, "auto"],
    ["B3678/S34678", "klein", 70, 131, "dense"],
    ["B3/S2-i34q", "none", 64, 64, "hashlife"],
    ["B0123478/S34678", "none", 50, 41, "tiled"],
    ["B2/S34H", "cross", 31, 20, "reference"],
    ["345/2/4", "wrap", 200, 150, "auto"],
    ["/2/3", "none", 40, 40, "hashlife"],
    ["LifeHistory", "none", 60, 60, "auto"],
    ["R5,C0,M1,S34..58,B34..45,NM", "wrap", 180, 140, "auto"],
    ["R3,C4,S6-14,B7-9,NN", "dead", 99, 101, "auto"],
  ];
  for (const [index, [rule, edges, width, height, engine]] of soups.entries()) {
    const tag = [0, 4, 8].includes(index) ? [] : ["@chromium"];
    test(`${rule} with ${edges} edges on ${engine}`, { tag }, async ({ app, page }) => {
      const seed = 2n ** BigInt(5 * index) + 12345n;
      await app.press("Pause");
      await app.panel("World");
      await app.submit("rule", { rule, edges });
      await app.submit("random", { width, height, density: 41.7, seed }, "Fill");
      await expect(page.locator("#title")).toContainText(`seed ${seed}`);
      await app.submit("look", { engine });
      await app.goTo(201);
      await expect(page.locator("[name=engine]")).toHaveValue(engine);
      const fill = ["--random", `${width}x${height}`, "--density", "0.417", "--seed", seed];
      const native = life("run", ...fill, "--rule", rule, "--edges", edges, "-n", 201, "--format", "rle");
      expect(cellsOf(await app.save("rle"))).toEqual(cellsOf(native));
    });
  }

  for (const isAllowed of [true, false]) {
    test(`a rule is ${isAllowed ? "compiled" : "interpreted where a browser refuses to compile it"}`, async ({
      page,
    }) => {
      const app = new App(page);
      await app.prepareWorkers((isAllowed) => {
        const [{ Instance }, channel] = [WebAssembly, new BroadcastChannel("test")];
        WebAssembly.Instance = function (...values) {
          const instance = new Instance(...values);
          channel.postMessage(Object.keys(instance.exports));
          if (!isAllowed) throw new WebAssembly.CompileError("refused by the page's policy");
          return instance;
        };
        WebAssembly.Instance.prototype = Instance.prototype;
      }, isAllowed);
      await app.visit("#pattern=block");
      await page.evaluate(() => {
        globalThis.channel = new BroadcastChannel("test");
        globalThis.channel.onmessage = ({ data }) => (globalThis.compiled = data);
      });
      const fill = ["run", "--random", "300x200", "--seed", 3, "--rule", "tlife", "--format", "rle"];
      await app.show(life(...fill));
      await app.goTo(300);
      expect(cellsOf(await app.save("rle"))).toEqual(cellsOf(life(...fill, "-n", 300)));
      await expect.poll(() => page.evaluate("globalThis.compiled")).toEqual(["run"]);
    });
  }

  test("under chance, through a reload, and with the refusals that go with it @chromium", async ({
    app,
    page,
  }) => {
    await app.press("Pause");
    await app.panel("World");
    await app.submit("rule", { synchrony: 0.8, noise: 0.003 }, "Apply");
    await expect(app.messages).toContainText("Chance needs a finite grid");
    await app.submit("rule", { edges: "klein" });
    await app.submit("random", { width: 333, height: 77, density: 50, seed: 2n ** 40n }, "Fill");
    await expect(page.locator("#position")).toContainText("synchrony 0.8 and noise 0.003");
    await app.goTo(20);
    await app.reload();
    await app.shows({ generation: 20 });
    await app.goTo(50);
    const chance = ["--synchrony", 0.8, "--noise", 0.003, "--seed", 2n ** 40n];
    const native = life(
      "run",
      "--random",
      "333x77",
      "--edges",
      "klein",
      ...chance,
      "-n",
      50,
      "--format",
      "rle",
    );
    expect(`${await app.save("rle")}`).toEqual(`${native}`);
    await app.panel("Identify");
    await expect(page.locator("#identify")).toContainText("a repeat does not show");
  });

  const glider = "bo$2bo$3o!";
  const wide = [
    ["a torus with more than 2^32 cells", `x = 3, y = 3, rule = B3/S23:T70001,65537\n${glider}`, 300_007n],
    [
      "the largest torus",
      `#CXRLE Pos=999999990,999999990\nx = 3, y = 3, rule = B3/S23:T2000000000,2000000000\n${glider}`,
      100n,
    ],
    [
      "the largest grid, with states",
      `#CXRLE Pos=999999990,0\nx = 2, y = 2, rule = /2/3:T2000000000,2000000000\nBA$BA!`,
      50n,
    ],
    [
      "cells more than 2^32 apart",
      "#Life 1.06\n0 0\n1 0\n2 0\n4294967297 1\n4294967297 0\n4294967297 -1",
      11n,
    ],
    ["a run of more than 2^32 cells", "3o4294967296b3o4294967296$3o!", 5n],
    ["a generation past 2^32", "b2o$2o$bo!", 2n ** 32n + 1n],
    ["a generation with hundreds of digits", "b2o$2o$bo!", 2n ** 1000n],
  ];
  for (const [name, text, generation] of wide) {
    // How deep a stack may go is up to the browser.
    test(name, { tag: generation > 2n ** 64n ? [] : ["@chromium"] }, async ({ app }) => {
      const path = app.file("wide.txt", text);
      await app.open(path);
      await app.goTo(generation);
      expect(`${await app.save("mc")}`).toEqual(`${life("run", path, "-n", generation, "--format", "mc")}`);
    });
  }

  test("every kind of file is read alike @chromium", async ({ app }) => {
    const [folder, kinds] = [`${root}fuzz/seeds/patterns/`, []];
    const utf16 = app.file("utf-16.rle", Buffer.from(`\ufeff#C é\r\n${glider}\r\n`, "utf16le"));
    for (const path of [
      ...readdirSync(folder).map((name) => folder + name),
      `${root}samples/garden`,
      utf16,
    ]) {
      // A list of coordinates is refused until its format is named.
      if (basename(path) === "coordinates") continue;
      await app.open(path);
      await app.press("Step");
      await expect(app.button("Play")).toBeVisible();
      expect(cellsOf(await app.save("rle")), path).toEqual(
        cellsOf(life("run", path, "-n", 1, "--format", "rle")),
      );
      kinds.push(basename(path));
    }
    expect(kinds).toEqual(expect.arrayContaining(["zip", "npy", "macrocell", "own-rule.rle"]));
  });
});

/** RLE without its comments, of which a copy may have one more. */
function cellsOf(rle) {
  return `${rle}`.replace(/^#C .*\n/gm, "");
}
