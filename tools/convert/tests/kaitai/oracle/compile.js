// Usage: node compile.js KSY IMPORTS OUT LANGUAGE…
// Runs Kaitai Struct's compiler. IMPORTS is the folder of absolute imports.
import { readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

import compiler from "kaitai-struct-compiler";
import { parse } from "yaml";

const [ksy, imports, out, ...languages] = process.argv.slice(2);
const load = (path) => parse(readFileSync(path, "utf8"));
const importer = { importYaml: async (name, mode) => load(join(mode === "abs" ? imports : dirname(ksy), `${name}.ksy`)) };

for (const language of languages) {
  const files = await compiler.compile(language, load(ksy), importer, false).catch((error) => {
    throw new Error(`${language}: ${error.getMessage__T?.() ?? error}`);
  });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(out, basename(name)), text);
}
