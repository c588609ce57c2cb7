import { readFileSync } from "node:fs";
import { defineConfig } from "vite";
import { VitePWA } from "vite-plugin-pwa";

const steps = readFileSync(new URL("../pages/steps.html", import.meta.url), "utf8");

export default defineConfig({
  // So that it works in any folder of any server.
  base: "./",
  plugins: [
    { name: "steps", transformIndexHtml: (html) => html.replace("<!-- steps.html -->", steps) },
    VitePWA({
      injectRegister: "script-defer",
      workbox: {
        globPatterns: ["**/*.{html,js,css,svg}"],
        maximumFileSizeToCacheInBytes: 8 << 20,
        // A review starts a new Worker, which must be found offline even on the first visit.
        clientsClaim: true,
      },
      manifest: {
        name: "Derakht",
        short_name: "Derakht",
        description: "Play, analyse and review chess",
        theme_color: "#23763d",
        icons: [{ src: "icon.svg", sizes: "any", type: "image/svg+xml" }],
      },
    }),
  ],
});
