import { defineConfig } from "@playwright/test";

/** The page has to work from any sub-path. */
const site = "http://127.0.0.1:4319/some/folder/";

const desktop = { viewport: { width: 1280, height: 800 } };
const chromium = {
  browserName: "chromium",
  launchOptions: { executablePath: process.env.CHROMIUM },
} as const;

/**
 * A test runs in every project, unless its title has a tag that says where it can. Firefox and WebKit are used
 * if FIREFOX and WEBKIT hold their paths, which `web/check` sees to.
 */
export default defineConfig({
  testDir: "tests",
  fullyParallel: true,
  forbidOnly: true,
  reporter: "line",
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: { baseURL: site },
  projects: [
    { name: "chromium", grepInvert: /@phone|@webkit/, use: { ...chromium, ...desktop } },
    {
      name: "phone",
      grepInvert: /@desktop|@webkit/,
      use: {
        ...chromium,
        viewport: { width: 360, height: 700 },
        deviceScaleFactor: 2,
        hasTouch: true,
        isMobile: true,
      },
    },
    {
      name: "firefox",
      grepInvert: /@phone|@chromium|@webkit/,
      // This channel drives a Firefox as Mozilla ships it, through WebDriver BiDi.
      use: {
        browserName: "firefox",
        channel: "moz-firefox",
        launchOptions: { executablePath: process.env.FIREFOX },
        ...desktop,
      },
    },
    // tests/webkit.ts says how this is driven, and so which tests it cannot run.
    {
      name: "webkit",
      grepInvert: /@phone|@chromium|@tabs|@keys/,
      use: { browserName: "webkit", ...desktop },
    },
  ].filter(({ use }) => use.browserName === "chromium" || process.env[use.browserName.toUpperCase()]),
  webServer: {
    command: "vite preview --host 127.0.0.1 --port 4319 --strictPort --bypass-lock --base /some/folder/",
    url: site,
  },
});
