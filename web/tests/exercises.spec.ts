import { readFileSync } from "node:fs";
import { expect, life, root, test } from "./app";

const garden = `${root}samples/garden`;

test.beforeEach(({ app }) => app.panel("Exercises"));

test("a 400-byte file is printed as text", async ({ app, page }) => {
  const output = page.locator("#packed-form pre");
  await app.press("Print as text");
  await expect.poll(() => output.textContent()).toBe(readFileSync(`${garden}-100.txt`, "utf8"));

  const path = app.file("mine", life("run", "--random", "80x40", "--seed", 7, "--format", "packed"));
  await page.locator("#packed-form [name=file]").setInputFiles(path);
  await app.submit("packed", { generations: 13 }, "Print as text");
  await expect.poll(() => output.textContent()).toBe(`${life(path, 13)}`);
  await app.submit("packed", { generations: -1 }, "Print as text");
  await expect(page.getByRole("alert")).toContainText("only runs forwards");
  await app.submit("packed", {}, "Watch");
  await expect(page.locator("#cells")).toBeFocused();
  await app.goTo(13);
  expect(await app.save("packed")).toEqual(life("run", path, "-n", 13, "--format", "packed"));
});

test("a random torus is printed as ones and zeros", async ({ app, page }) => {
  const fields = { width: 9, height: 5, density: 35, seed: 42, generations: 3, each: true };
  await app.submit("torus", fields, "Print as ones and zeros");
  const native = life(
    "run",
    "--random",
    "9x5",
    "--density",
    0.35,
    "--seed",
    42,
    "--every",
    1,
    "-n",
    3,
    "--format",
    "bits",
  );
  await expect.poll(() => page.locator("#torus-form pre").textContent()).toBe(`${native}`);
});

test("a program's output is checked, with its wrong cells marked", async ({ app, page }) => {
  const result = page.locator("#check-form .result");
  await app.submit("check", { output: life(garden, 100), strict: true }, "Check");
  await expect(result).toContainText("Your output is right: it shows generation 100");

  const wrapped = life("run", garden, "--edges", "wrap", "-n", 100);
  await app.submit("check", { output: wrapped, strict: false }, "Check");
  await expect(result).toContainText("Your output is wrong: its edges wrap");
  const [theirs, truth] = [`${wrapped}`, `${life(garden, 100)}`];
  const wrong = (mark) => [...theirs].filter((cell, index) => cell === mark && truth[index] !== mark).length;
  await expect(result.getByRole("img")).toHaveAccessibleName(
    `Your first wrong picture: ${wrong("O")} should be dead, and ${wrong(" ")} should be alive`,
  );

  const series = life(
    "run",
    "--random",
    "12x8",
    "--seed",
    3,
    "--edges",
    "dead",
    "--every",
    1,
    "-n",
    4,
    "--format",
    "bits",
  );
  await app.submit("check", { output: series, start: "wrap" }, "Check");
  await expect(result).toContainText("its edges are dead");
});
