import { readFileSync } from "node:fs";
import { defineConfig } from "vite";
import { VitePWA } from "vite-plugin-pwa";

const shared = (name: string) => readFileSync(new URL(`../pages/${name}`, import.meta.url), "utf8");

/** The men of the pages, as the background pictures that chessground wants. */
function pieceRules(): string {
  const drawings = shared("pieces.svg").replace(/\s+/g, " ");
  const roles = { pawn: "p", knight: "n", bishop: "b", rook: "r", queen: "q", king: "k" };
  const rule = (side: string, role: string, letter: string) => {
    const svg = drawings.replace("</svg>", `<use href="#${letter}" class="${side}"/></svg>`);
    return `.cg-wrap piece.${role}.${side}{background-image:url("data:image/svg+xml,${encodeURIComponent(svg)}")}`;
  };
  const both = ([role, letter]: string[]) =>
    ["white", "black"].map((side) => rule(side, role, letter));
  return Object.entries(roles).flatMap(both).join("\n");
}

export default defineConfig({
  // So that it works in any folder of any server.
  base: "./",
  plugins: [
    {
      name: "shared",
      transformIndexHtml: (html) => ({
        html: html.replace("<!-- steps.html -->", shared("steps.html")),
        tags: [{ tag: "style", children: pieceRules() }],
      }),
    },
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
