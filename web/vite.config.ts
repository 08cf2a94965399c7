import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  // Compressing the modules for each request would take longer than sending them to the same machine.
  preview: { headers: { "content-encoding": "identity" } },
  build: {
    assetsInlineLimit: 0,
    license: { fileName: "licences.md" },
    modulePreload: { polyfill: false },
    rolldownOptions: {
      input: { page: "index.html", "life-viewer": "src/element/life-viewer.ts" },
      output: {
        // Other people's pages link to the element's script, so its name stays the same.
        entryFileNames: ({ name }) => (name === "life-viewer" ? "[name].js" : "assets/[name]-[hash].js"),
      },
    },
  },
});
