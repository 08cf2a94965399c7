import { once } from "node:events";
import { createServer } from "node:http";
import { expect, GLIDER, life, test } from "./app";

/** Serves a page from another origin than the script's, as a blog would. */
async function visitBlog(page, html) {
  const server = createServer(({ url }, response) => {
    const body = {
      "/": `<!doctype html><meta name="viewport" content="width=device-width">${html}`,
      "/glider.rle": GLIDER,
    }[url];
    response.writeHead(body ? 200 : 404, { "content-type": "text/html" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  page.on("close", () => server.close());
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
}

test("several viewers on another site run their own worlds @tabs", async ({ page, baseURL }) => {
  await visitBlog(
    page,
    `<script type="module" src="${baseURL}life-viewer.js"></script>
    <style>life-viewer { height: 110px }</style>
    <life-viewer paused>
      .O.
      .O.
      .O.
    </life-viewer>
    <life-viewer src="glider.rle"></life-viewer>
    <life-viewer pattern="acorn" generation="5206" paused></life-viewer>
    <life-viewer random="0.3" size="40x30" seed="5" rule="HighLife" paused></life-viewer>
    <life-viewer src="absent.rle"></life-viewer>
    <life-viewer pattern="pulsar" style="margin-top: 3000px"></life-viewer>`,
  );
  const viewer = (index) => page.locator("life-viewer").nth(index);
  await viewer(0).getByRole("button", { name: "Step", exact: true }).click();
  await expect(viewer(0)).toContainText("Generation 1 · 3 alive");
  await expect(viewer(1)).toContainText(/Generation \d\d+ · 5 alive/);
  await expect(viewer(2)).toContainText("Generation 5,206 · 633 alive");
  const native = life(
    "run",
    "--random",
    "40x30",
    "--density",
    0.3,
    "--seed",
    5,
    "--rule",
    "HighLife",
    "-n",
    50,
    "--format",
    "json",
  );
  const population = await viewer(3).evaluate((element) =>
    element.goTo(50).then(() => Number(element.population)),
  );
  expect(population).toBe(JSON.parse(native).population);
  await expect(viewer(4).getByRole("alert")).toContainText("absent.rle: it could not be downloaded (404)");

  // A viewer that is out of sight has not started, and one that goes out of sight rests.
  expect(page.workers()).toHaveLength(5);
  await viewer(5).scrollIntoViewIfNeeded();
  await expect(viewer(5).getByRole("button", { name: "Pause" })).toBeVisible();
  await expect(viewer(1).getByRole("button", { name: "Play" })).toBeVisible();
  await viewer(5).evaluate((element) => element.remove());
  await expect.poll(() => page.workers().length).toBe(5);
});

test("the page's HTML for embedding shows the same world @desktop @tabs", async ({ app, page }) => {
  await app.open(app.file("block.rle", "#C </life-viewer><b>\nx = 2, y = 2, rule = /2/3\nBA$BA!"));
  await app.panel("Files");
  await app.press("Copy HTML to embed");
  const blog = await page.context().newPage();
  await visitBlog(blog, await page.getByLabel("To share").inputValue());
  await expect(blog.locator("life-viewer")).toContainText(/Generation \d\d+ · 4 alive/);
  await expect(blog.locator("b")).toHaveCount(0);
});
