import { defineConfig } from "@playwright/test";

/** The page has to work from any sub-path. */
const site = "http://127.0.0.1:4319/some/folder/";

export default defineConfig({
  testDir: "tests",
  fullyParallel: true,
  forbidOnly: true,
  reporter: "line",
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: { baseURL: site, launchOptions: { executablePath: process.env.CHROMIUM } },
  projects: [
    { name: "desktop", grepInvert: /@phone/, use: { viewport: { width: 1280, height: 800 } } },
    {
      name: "phone",
      grepInvert: /@desktop/,
      use: { viewport: { width: 360, height: 700 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true },
    },
  ],
  webServer: {
    command: "vite preview --host 127.0.0.1 --port 4319 --strictPort --bypass-lock --base /some/folder/",
    url: site,
  },
});
