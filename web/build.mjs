// Builds the studio's page, and the player that an exported .html file carries, into the Python package.
import { fileURLToPath } from "node:url";
import { build } from "vite";

const root = fileURLToPath(new URL(".", import.meta.url));
const common = { root, configFile: false, logLevel: "warn" };
// The first with light-dark() and :has(). For older ones it would be rewritten, and the theme could not be switched.
const target = ["chrome123", "firefox121", "safari17.5"];
const outDir = "../src/posewright/static";

await build({
  ...common,
  build: {
    outDir,
    target,
    emptyOutDir: true,
    copyPublicDir: false,
    lib: { entry: "src/player/main.tsx", formats: ["iife"], name: "player", fileName: () => "player.js" },
    license: { fileName: "player-licences.md" },
  },
});
await build({
  ...common,
  build: {
    outDir: `${outDir}/studio`,
    target,
    emptyOutDir: true,
    chunkSizeWarningLimit: 2000,
    license: { fileName: "licences.md" },
  },
});
