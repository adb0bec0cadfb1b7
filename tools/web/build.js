// Builds the workbench into the folder dist, for `layoutc build --workbench`.
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

process.chdir(import.meta.dirname);

/**
 * Compiles the crate, and packs it with xz. That is 30% smaller than the gzip of static hosts, and some have none.
 * @param {string} features
 */
function program(features) {
  const simd = 'target.wasm32-unknown-unknown.rustflags = ["-Ctarget-feature=+simd128"]';
  const target = ["--profile", "web", "--target", "wasm32-unknown-unknown", "--config", simd, "--features", features];
  const cargo = ["rustc", "--locked", ...target, "--message-format", "json-render-diagnostics", "--", "-Clink-arg=--compress-relocations"];
  const messages = execFileSync("cargo", cargo, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"], maxBuffer: Infinity });
  const wasm = messages.trim().split("\n").flatMap((line) => JSON.parse(line).filenames ?? []).find((name) => name.endsWith("layoutc_web.wasm"));
  return execFileSync("xz", ["--stdout", "--check=crc32", "--threads=1", "--lzma2=preset=6e,pb=0", wasm], { maxBuffer: Infinity });
}
const programs = { layoutc: program(""), importer: program("importer") };

rmSync("dist", { recursive: true, force: true });
const common = { absWorkingDir: process.cwd(), bundle: true, minify: true, outdir: "dist", target: "es2023", metafile: true };
const { metafile } = await build({ ...common, entryPoints: ["page/main.js", "page/worker.js", "page/workbench.css"] });
await build({ ...common, entryPoints: ["page/record.js"], format: "esm" });
for (const [name, bytes] of Object.entries(programs)) writeFileSync(`dist/${name}.wasm.xz`, bytes);
const view = readFileSync("../hex-view/assets/view.html", "utf8");
writeFileSync("dist/index.html", readFileSync("page/index.html", "utf8").replace("<!-- view -->", () => view));

// The licences of the bundled packages ask to go with each copy. One that is only a comment stays in its script.
const packages = new Set(Object.keys(metafile.inputs).flatMap((path) => path.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
const licences = [...packages].sort().flatMap((folder) => {
  const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  return licence ? `${folder.replace("node_modules/", "")}\n\n${readFileSync(`${folder}/${licence}`, "utf8")}` : [];
});
writeFileSync("dist/licences.txt", licences.join("\n\n"));
