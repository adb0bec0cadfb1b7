// Builds the workbench into the folder dist, for `layoutc build --workbench`.
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

process.chdir(import.meta.dirname);
const cargo = ["build", "--locked", "--profile", "web", "--target", "wasm32-unknown-unknown", "--message-format", "json-render-diagnostics"];
const messages = execFileSync("cargo", cargo, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"], maxBuffer: Infinity });
const wasm = messages.trim().split("\n").flatMap((line) => JSON.parse(line).filenames ?? []).find((name) => name.endsWith("layoutc_web.wasm"));

rmSync("dist", { recursive: true, force: true });
const common = { absWorkingDir: process.cwd(), bundle: true, minify: true, outdir: "dist", target: "es2023", metafile: true };
const { metafile } = await build({ ...common, entryPoints: ["page/main.js", "page/worker.js", "page/workbench.css"] });
await build({ ...common, entryPoints: ["page/record.js"], format: "esm" });
copyFileSync(wasm, "dist/layoutc.wasm");
const view = readFileSync("../hex-view/assets/view.html", "utf8");
writeFileSync("dist/index.html", readFileSync("page/index.html", "utf8").replace("<!-- view -->", () => view));

// The licences of the bundled packages ask to go with each copy.
const packages = new Set(Object.keys(metafile.inputs).flatMap((path) => path.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
const licences = [...packages].sort().map((folder) => {
  const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  return `${folder.replace("node_modules/", "")}\n\n${readFileSync(`${folder}/${licence}`, "utf8")}`;
});
writeFileSync("dist/licences.txt", licences.join("\n\n"));
