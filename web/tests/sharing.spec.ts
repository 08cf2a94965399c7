import { address, expect, GLIDER, test } from "./app";
import { realClick } from "./webkit";

test("a link opens paused, with the world, its rule and its generation, however it is given", async ({
  app,
  page,
}) => {
  await app.show("x = 2, y = 2, rule = /2/3:T30,20\nBA$BA!", "brain.rle");
  await app.goTo(9);
  const expected = await app.save("mc");
  await app.panel("Files");
  await app.press("Copy a link");
  await expect(page.locator("#link-form .result h3")).toHaveText("brain.rle, at generation 9");
  const link = await page.getByLabel("To share").inputValue();
  await app.press("Step");
  await expect(page.getByLabel("To share")).toBeHidden();

  for (const give of [
    () => app.send("paste", { text: ` ${link}\n` }),
    () => page.goto(link.replace("#", "?afresh#")),
  ]) {
    await app.show(GLIDER);
    await give();
    await app.hasTitle("brain.rle");
    expect(await app.save("mc")).toEqual(expected);
    await expect(app.button("Play")).toBeVisible();
  }
  await page.goto(link.slice(0, -24));
  await expect(app.messages).toContainText(/link/);
});

test("a link that was once handed out still opens @desktop", async ({ app, page }) => {
  await page.goto(
    address(
      "?afresh#title=Glider&world=H4sIAAAAAAACA6tQsFUw1lGohFBFpTmpQJaTsX6wkTFXUr6KERAb5ytyAQAnjnP7JwAAAA",
    ),
  );
  await app.hasTitle("Glider");
  expect(await app.rows()).toEqual(["010", "001", "111"]);
});

async function copyInEachWay(app, click) {
  await app.show(GLIDER);
  await app.page.locator("#cells").press("Control+a");
  await app.panel("Files");
  for (const name of ["Copy as text", "Copy a link", "Copy HTML to embed", "Copy"]) {
    await click(app.button(name));
    await expect(app.messages, name).toContainText(name === "Copy" ? "Copied as RLE." : "Copied.");
    await app.messages.evaluate((messages) => messages.replaceChildren());
  }
}

test("the clipboard is written while the click is still being handled, as Safari demands @desktop @keys", async ({
  app,
  page,
}) => {
  await page.evaluate(() => {
    globalThis.copies = [];
    navigator.clipboard.write = async ([item]) => {
      if (!["click", "submit"].includes(globalThis.event?.type))
        throw new DOMException("too late", "NotAllowedError");
      globalThis.copies.push(await (await item.getType("text/plain")).text());
    };
  });
  await copyInEachWay(app, (button) => button.click());
  const parts = ["bo$2bo$3o!", "&world=", "<life-viewer>", "bo$2bo$3o!"];
  expect(await page.evaluate("copies")).toEqual(parts.map((part) => expect.stringContaining(part)));
});

test("WebKit itself allows each way of copying @webkit", ({ app }) => copyInEachWay(app, realClick));

test("paste is offered with nothing selected, and places what another program copied", async ({
  app,
  page,
}) => {
  await app.startEmpty();
  await page.evaluate((text) => (navigator.clipboard.readText = async () => text), GLIDER);
  await app.press("Paste");
  await expect(page.locator("#cells")).toHaveAttribute("data-cursor", "place");
  await page.keyboard.press("Enter");
  expect(await app.rows()).toEqual(["010", "001", "111"]);
});
