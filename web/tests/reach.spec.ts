import { address, browserName, expect, GLIDER, test } from "./app";

const UPRIGHT = ["320x568", "344x882", "390x664", "559x568", "699x500", "768x1024"];
const ON_THEIR_SIDE = [
  "568x280",
  "568x320",
  "667x331",
  "802x293",
  "932x430",
  "700x500",
  "1024x600",
  "1280x720",
];

/**
 * What is wrong with the controls, in each panel and in none. Each has to be on the screen once it is scrolled
 * to, uncovered, and large enough for a finger if the screen is a phone's. Only the cells' own controls may be
 * hidden, and only by a panel.
 */
async function faults() {
  const [found, all] = [[], (selector) => [...document.querySelectorAll(selector)]];
  const isPhone = innerWidth < 700 || innerHeight < 500 || matchMedia("(any-pointer: coarse)").matches;
  const check = (place, control) => {
    const target = control.matches("[type=file], [type=checkbox]") ? control.closest("label") : control;
    const fault = (words) =>
      found.push(
        `${place}: ${control.ariaLabel || control.name || control.id || control.textContent} ${words}`,
      );
    if (!target.checkVisibility()) return fault("is hidden");
    // Whatever a finger cannot scroll has to show its controls as it is.
    if (target.closest("aside section, #states"))
      target.scrollIntoView({ block: "center", inline: "nearest" });
    const { left, top, right, bottom, width, height } = target.getBoundingClientRect();
    if (Math.min(width, height) < (isPhone ? 43.9 : 37.9)) fault(`is ${width}x${height}`);
    if (left < -0.5 || top < -0.5 || right > innerWidth + 0.5 || bottom > innerHeight + 0.5)
      fault("is cut off");
    // A tall button of a list may be higher than a low panel's room, and has other buttons at its right.
    const places = target.matches(".entry, .open")
      ? [[0.2, 0.5]]
      : [
          [0.5, 0.1],
          [0.5, 0.9],
          [0.1, 0.5],
          [0.9, 0.5],
        ];
    const covers = places.map(([x, y]) => document.elementFromPoint(left + x * width, top + y * height));
    // The row of states is found in a button's place only where its own scroll bar floats over that.
    const cover = covers.find((element) => !target.contains(element) && element?.id !== "states");
    if (cover !== undefined) fault(`is under ${cover?.outerHTML.slice(0, 60)}`);
  };
  const controls = (within) =>
    all(`:is(${within}) :is(button, input, select, textarea, summary, a)`).filter(
      (one) => !one.closest("[hidden]"),
    );
  document.querySelector("#messages").replaceChildren();
  document.querySelector("#reading").open = true;
  for (const tab of all("nav button")) {
    tab.click();
    for (const control of [...controls("aside, nav"), ...all("#play, #theme")])
      check(tab.textContent.trim(), control);
    const section = document.querySelector("aside section:not([hidden])");
    if (section.scrollWidth > section.clientWidth) found.push(`${section.id} is wider than its room`);
  }
  document.querySelector("#close").click();
  for (const control of controls("body")) check("No panel", control);
  const cells = document.querySelector("#cells").getBoundingClientRect();
  if (cells.height < 100) found.push(`the cells are ${cells.height} high`);
  for (const part of all("#figures, #states, #tools, #dock")) {
    const { left, top, right, bottom } = part.getBoundingClientRect();
    const overlap = Math.min(right - cells.left, cells.right - left, bottom - cells.top, cells.bottom - top);
    if (overlap > 0.5) found.push(`${part.id} lies over the cells`);
  }
  if (document.body.scrollTop + document.body.scrollLeft + scrollX + scrollY > 0)
    found.push("the page has scrolled");
  return found;
}

test("every control can be reached at every size", async ({ app, page }) => {
  // WebKitGTK's window cannot be as small as a phone's, so there the page is put in a frame.
  const isFramed = browserName() === "webkit";
  if (isFramed) {
    await app.press("Pause");
    await page.evaluate((src) => {
      const frame = Object.assign(document.createElement("iframe"), { src });
      Object.assign(frame.style, {
        position: "fixed",
        inset: 0,
        zIndex: 9,
        border: 0,
        width: "100%",
        height: "100%",
      });
      document.body.append(frame);
    }, address("?framed"));
    await expect.poll(() => page.frames()[1]?.url()).toContain("framed");
  }
  const view = isFramed ? page.frames()[1] : page;
  const inView = new app.constructor(view);
  await inView.hasTitle("Gosper glider gun");
  await inView.show(
    "x = 3, y = 1, rule = /2/30\nABC!",
    "A world with many states, and a name that is long.rle",
  );
  await inView.lists([/many states/, ...(isFramed ? [/gun/] : [])]);
  await inView.panel("Patterns");
  await expect(inView.button("Pulsar")).toBeVisible();
  await inView.closePanel();
  await inView.goTo(999_999_999_999);
  await inView.press("Reset", "Draw");
  await view.locator("#cells").press("Shift+ArrowRight");
  await expect(view.locator("#selection")).toBeVisible();
  for (const size of [...UPRIGHT, ...ON_THEIR_SIDE]) {
    const [width, height] = size.split("x").map(Number);
    if (!isFramed) await page.setViewportSize({ width, height });
    else
      await page.locator("iframe").evaluate(({ style }, size) => Object.assign(style, size), {
        width: `${width}px`,
        height: `${height}px`,
      });
    await expect.poll(() => view.evaluate(() => `${innerWidth}x${innerHeight}`)).toBe(size);
    expect.soft(await view.evaluate(faults), size).toEqual([]);
  }
});

test("after a click on a pattern, and after Go, Space plays and pauses @desktop @keys", async ({
  app,
  page,
}) => {
  await app.panel("Patterns");
  await app.press("Pulsar");
  await app.hasTitle("Pulsar");
  await expect.poll(() => app.generation()).toBeGreaterThan(0n);
  await page.keyboard.press("Space");
  await expect(app.button("Play")).toBeVisible();
  await page.keyboard.press("g");
  await page.keyboard.type("300\n");
  await app.shows({ generation: 300 });
  await page.keyboard.press("Space");
  await expect.poll(() => app.generation()).toBeGreaterThan(300n);
  await app.lists(["Pulsar"]);
});

test("the keys still work after a checkbox is clicked @desktop", async ({ app, page }) => {
  await app.panel("Files");
  await app.submit("save", { gzip: true });
  await app.send("paste", { text: GLIDER }, "[name=gzip]");
  await app.shows({ population: 5 });
  await page.locator("[name=gzip]").press("Control+z");
  await app.hasTitle("Gosper glider gun");
});

test("the guide lists the keys for editing @desktop", async ({ app, page }) => {
  await app.panel("Guide");
  const keys = ["Delete", "Backspace", "Ctrl+A", "Ctrl+C", "Ctrl+X", "Ctrl+Z", "Ctrl+Y", "Ctrl+Shift+Z"];
  expect(await page.locator("#keys kbd").allTextContents()).toEqual(expect.arrayContaining(keys));
});
