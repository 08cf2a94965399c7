/** Links and worlds that a release has stored, which every later one must open whole. They are never made again. */

import { readFileSync } from "node:fs";
import { expect, root, test } from "./app";

function fixture(name) {
  return JSON.parse(readFileSync(`${root}web/tests/${name}`, "utf8"));
}

test("the links of release 372af11 open whole @desktop", async ({ app }) => {
  for (const { link, shown } of fixture("links-372af11.json")) {
    const title = new URLSearchParams(link.slice(1)).get("title");
    await app.follow(link);
    await app.hasTitle(title);
    // That release's RLE, which is `shown`, had no room for chance.
    const chance = title === "chance" ? "#C lifework-chance synchrony=0.9 noise=0.02 draws=7\n" : "";
    expect(`${await app.save("rle")}`).toEqual(shown.replace("\n", `\n${chance}`));
  }
});

/** Puts the worlds that release 372af11 stored where it put them. */
async function storeEarlierWorlds(page, worlds = fixture("stored-372af11.json")) {
  await page.evaluate(async (worlds) => {
    const bytes = (text) => (text ? Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0)) : undefined);
    const opening = indexedDB.open("lifework");
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const transaction = opening.result.transaction("worlds", "readwrite");
    for (const { state, source, ruleFiles, stages } of worlds) {
      const files = new Map(ruleFiles.map(([name, text]) => [name, bytes(text)]));
      const kept = {
        source: { ...source, content: bytes(source.content) },
        ruleFiles: files,
        stages: stages.map(bytes),
      };
      transaction.objectStore("worlds").put(kept, state.key);
    }
    await new Promise((resolve) => (transaction.oncomplete = resolve));
  }, worlds);
  return worlds;
}

test("all that release 372af11 stored is listed, and opens whole @desktop", async ({ app, page }) => {
  const worlds = await storeEarlierWorlds(page);
  await page.evaluate((state) => {
    history.replaceState(state, "");
    // This page would otherwise mark the tab as its own again.
    history.replaceState = () => undefined;
  }, worlds[0].state);
  await app.reload();
  await app.hasTitle(worlds[0].source.title);
  await app.lists(worlds.map(({ source }) => source.title).reverse());
  await expect(page.locator("#saved-list")).toContainText("Fade");
  const cells = (rle) => `${rle}`.replace(/^#C .*\n/gm, "");
  for (const { source, shown, start } of worlds) {
    await app.reopen(source.title);
    expect(cells(await app.save("rle")), source.title).toEqual(cells(shown));
    if (source.request.noise) await expect(page.locator("#position")).toContainText("noise 0.01");
    await app.press("Reset");
    // That release's Reset went back past any edit of a later generation, as Undo now does.
    if (start !== undefined) {
      await app.press("Undo");
      expect(cells(await app.save("rle")), source.title).toEqual(cells(start));
    }
  }
});

test("an earlier release's world that finds no room holds up no other, and is moved later @desktop", async ({
  app,
  page,
}) => {
  const worlds = await storeEarlierWorlds(page);
  const titles = worlds.map(({ source }) => source.title).reverse();
  await page.addInitScript((id) => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (value, key) {
      if (location.search === "?visit=1" && `${key}`.includes(id))
        throw new DOMException("refused", "QuotaExceededError");
      return put.call(this, value, key);
    };
  }, worlds[0].state.key);
  await app.comeBack();
  await app.lists(titles.slice(0, -1));
  await expect(page.locator("#saved-failure")).toContainText("store is full");
  await app.comeBack();
  await app.lists(titles);
  await expect(page.locator("#saved-failure")).toBeEmpty();
});

test("an earlier release's world whose file is now refused opens as last seen @desktop", async ({
  app,
  page,
}) => {
  const world = fixture("stored-372af11.json").find(({ source }) => source.title === "glider.rle");
  const source = { ...world.source, content: btoa("1 0\n2 1\n0 2\n1 2\n2 2\n") };
  await storeEarlierWorlds(page, [{ ...world, source }]);
  await app.comeBack();
  await app.reopen("glider.rle");
  expect(`${await app.save("rle")}`).toEqual(world.shown);
});

test("the first version of the list of worlds opens whole @desktop", async ({ app, page }) => {
  const { parts, worlds } = fixture("stored-list-1.json");
  await page.evaluate(async (text) => {
    const bytes = (base64) => Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
    const parts = JSON.parse(text, (_, value) => (value?.base64 ? bytes(value.base64) : value));
    const opening = indexedDB.open("lifework-saved");
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const transaction = opening.result.transaction("parts", "readwrite");
    for (const [key, value] of parts) transaction.objectStore("parts").put(value, key);
    await new Promise((resolve) => (transaction.oncomplete = resolve));
    localStorage.setItem("lifework-theme", "dark");
  }, JSON.stringify(parts));
  await app.comeBack();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await app.lists(worlds.map(({ name }) => name).reverse());
  for (const { name, shown, start } of worlds) {
    await app.reopen(name);
    expect(`${await app.save("rle")}`, name).toEqual(shown);
    await app.press("Reset");
    expect(`${await app.save("rle")}`, name).toEqual(start);
  }
});
