import { appendFileSync, readFileSync, utimesSync } from "node:fs";
import { expect, life, root, test } from "./app";

const garden = `${root}samples/garden`;

test.beforeEach(({ app }) => app.panel("Exercises"));

test("a 400-byte file is printed as text", async ({ app, page }) => {
  const output = page.locator("#packed-form pre");
  await app.press("Print as text");
  await expect.poll(() => output.textContent()).toBe(readFileSync(`${garden}-100.txt`, "utf8"));

  const path = app.file("mine", life("run", "--random", "80x40", "--seed", 7, "--format", "packed"));
  await app.pick("#packed-form [name=file]", path);
  await app.submit("packed", { generations: 13 }, "Print as text");
  await expect.poll(() => output.textContent()).toBe(`${life(path, 13)}`);
  await app.submit("packed", { generations: -1 }, "Print as text");
  await expect(page.getByRole("alert")).toContainText("only runs forwards");
  await app.submit("packed", {}, "Watch");
  await app.hasTitle("mine");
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
  await app.submit("check", { output: life(garden, 100) }, "Check");
  await expect(result).toContainText("Your output is right: it shows generation 100");

  const wrapped = life("run", garden, "--edges", "wrap", "-n", 100);
  await app.submit("check", { output: wrapped }, "Check");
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

const soup = (seed) => life("run", "--random", "80x40", "--seed", seed, "--format", "packed");

test("a 400-byte file is the exercise's, wherever it was given @desktop", async ({ app, page }) => {
  const ways = [
    (text, name) => app.send("drop", { text, name }, "#exercises-heading"),
    (text, name) => app.send("drop", { text, name }, "#check-form textarea"),
    (text, name) => app.open(app.file(name, text)),
  ];
  for (const [seed, give] of ways.entries()) {
    await give(soup(seed), `soup-${seed}`);
    await app.panel("Exercises");
    await expect(page.locator("#packed-form output")).toHaveText(`soup-${seed}`);
    const output = `${life(app.file("start", soup(seed)), 100)}`;
    await app.submit("check", { output }, "Check");
    await expect(page.locator("#check-form .result")).toContainText(
      `against soup-${seed}Your output is right`,
    );
  }
  await app.reload();
  await app.panel("Exercises");
  await app.press("Print as text");
  await expect(page.locator("#packed-form .result h3")).toHaveText("soup-2, generation 100");
  expect(await page.locator("#packed-form pre").textContent()).toBe(
    `${life(app.file("start", soup(2)), 100)}`,
  );
  await app.send("drop", { text: "3o!", name: "other.rle" }, "#exercises-heading");
  await app.hasTitle("other.rle");
  await app.panel("Exercises");
  await expect(page.locator("#packed-form output")).toHaveText("soup-2");
  await app.press("Use the sample");
  await expect(page.locator("#packed-form .result")).toBeEmpty();
});

test("exact bytes are checked in a file, and never in pasted text @desktop", async ({ app, page }) => {
  const [result, right] = [page.locator("#check-form .result"), `${life(garden, 100)}`];
  await app.submit("check", { output: right.replaceAll("\n", "\r\n"), strict: true }, "Check");
  await expect(result).toContainText("can be checked only in a file");
  for (const [end, verdict] of [
    ["\r\n", "wrong"],
    ["\n", "right"],
  ]) {
    await app.pick("#check-form [name=file]", app.file("out.txt", right.replaceAll("\n", end)));
    await expect(result).toBeEmpty();
    await app.press("Check");
    await expect(result).toContainText(`out.txt, against the sample gardenYour output is ${verdict}`);
  }
});

test("a file that has been rewritten is never judged as it was @desktop @tabs", async ({ app, page }) => {
  const result = page.locator("#check-form .result");
  await app.pick(
    "#check-form [name=file]",
    app.file("out.txt", life("run", garden, "--edges", "wrap", "-n", 100)),
  );
  await app.press("Check");
  await expect(result).toContainText("Your output is wrong");
  const path = app.file("out.txt", life(garden, 100));
  utimesSync(path, new Date(), new Date(Date.now() + 5000));
  await app.press("Check");
  await expect(result).toContainText("out.txt has changed since it was chosen; choose it again");
  await app.pick("#check-form [name=file]", path);
  await app.press("Check");
  await expect(result).toContainText("Your output is right");
  appendFileSync(path, "Done.\n");
  await app.press("Check");
  await expect(result).toContainText("out.txt has changed since it was chosen; choose it again");
});

test("a printout and a verdict go when what they are of changes @desktop", async ({ app, page }) => {
  const [printed, verdict] = [page.locator("#torus-form .result"), page.locator("#check-form .result")];
  await app.press("Print as ones and zeros");
  await expect(printed).toContainText("Random 20×10 torus, seed 1, generation 2");
  await app.submit("check", { output: await printed.locator("pre").textContent(), start: "torus" }, "Check");
  await expect(verdict).toContainText("Your output is right");
  await app.submit("packed", { generations: 5 });
  await expect(verdict).toContainText("Your output is right");
  await app.submit("torus", { seed: 2 });
  await expect(printed).toBeEmpty();
  await expect(verdict).toBeEmpty();
});
