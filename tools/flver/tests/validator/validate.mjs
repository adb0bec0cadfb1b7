// Runs Khronos's validator on every file in a folder, and fails if it finds an error.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import validator from "gltf-validator";

const folder = process.argv[2];
const names = readdirSync(folder);
const warnings = {};
let errors = 0;
for (const name of names) {
  const bytes = new Uint8Array(readFileSync(join(folder, name)));
  const { issues } = await validator.validateBytes(bytes, { maxIssues: 0, ignoredIssues: ["UNUSED_OBJECT"] });
  errors += issues.numErrors;
  for (const { severity, code, pointer, message } of issues.messages) {
    if (severity === 0) console.error(`${name} ${pointer}: ${message}`);
    if (severity === 1) warnings[code] = (warnings[code] ?? 0) + 1;
  }
}
console.log(`${names.length} exports, ${errors} errors, warnings: ${JSON.stringify(warnings)}`);
process.exitCode = errors === 0 && names.length > 0 ? 0 : 1;
