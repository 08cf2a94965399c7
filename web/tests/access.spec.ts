import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./app";

for (const colorScheme of ["light", "dark"] as const) {
  test(`every panel passes the accessibility rules in the ${colorScheme} theme @chromium`, async ({
    app,
    page,
  }) => {
    await page.emulateMedia({ colorScheme });
    await app.press("Pause");
    for (const panel of ["Identify", "Patterns", "Saved", "World", "Files", "Exercises", "Guide"]) {
      await app.panel(panel);
      if (panel === "Identify") await expect(page.locator("#identify dl")).toContainText("gun, of period 30");
      if (panel === "Patterns") await expect(app.button("Pulsar")).toBeVisible();
      const { violations } = await new AxeBuilder({ page }).analyze();
      expect(violations.map(({ id, nodes }) => [panel, id, nodes.map(({ target }) => target)])).toEqual([]);
    }
  });
}

test("the theme that is chosen colours the cells too, and is remembered", async ({ app, page }) => {
  const brightness = () =>
    page
      .locator("#cells")
      .evaluate((canvas: HTMLCanvasElement) => canvas.getContext("2d").getImageData(5, 5, 1, 1).data[0]);
  await expect.poll(brightness).toBeGreaterThan(200);
  await app.press("Dark theme");
  await expect.poll(brightness).toBeLessThan(50);
  await app.reload();
  await expect(app.button("Dark theme")).toHaveAttribute("aria-pressed", "true");
});
