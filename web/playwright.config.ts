import {
  defineConfig,
  type PlaywrightTestOptions,
  type PlaywrightWorkerOptions,
  type Project,
} from "@playwright/test";

/** The page has to work from any sub-path. */
const site = "http://127.0.0.1:4319/some/folder/";

const desktop = { viewport: { width: 1280, height: 800 } };
const chromium = {
  browserName: "chromium",
  launchOptions: { executablePath: process.env.CHROMIUM },
} as const;

/**
 * A test runs in every project, unless a tag says otherwise. Firefox and WebKit take several times as long to
 * drive, so `@chromium` is also for tests of what the engine does, which is the same in any browser.
 */
const projects: Project<PlaywrightTestOptions, PlaywrightWorkerOptions>[] = [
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
];

/** `web/check` sets these variables for the browsers that it finds. */
const isInstalled = { chromium: true, firefox: process.env.FIREFOX, webkit: process.env.WEBKIT };

export default defineConfig({
  testDir: "tests",
  fullyParallel: true,
  forbidOnly: true,
  // A test spends half of its time waiting for its browser.
  workers: 3,
  reporter: "line",
  timeout: 180_000,
  expect: { timeout: 20_000 },
  use: { baseURL: site },
  projects: projects.filter(({ use }) => isInstalled[use?.browserName ?? "chromium"]),
  webServer: {
    command: "vite preview --host 127.0.0.1 --port 4319 --strictPort --bypass-lock --base /some/folder/",
    url: site,
  },
});
