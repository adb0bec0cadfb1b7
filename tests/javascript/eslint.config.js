// Run from the top of the repository, which the patterns here are relative to.
import js from "@eslint/js";
import globals from "globals";

const PAGE_SCRIPTS = ["docs-site/assets/*.js", "tools/layoutc/src/**/*.js"];
const PAGE_MODULES = ["tools/hex-view/assets/*.js", "tools/web/page/*.js"];

export default [
  { ignores: ["**/target/", "out/", "tools/web/dist/"] },
  js.configs.recommended,
  { files: PAGE_SCRIPTS, languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: PAGE_MODULES, languageOptions: { globals: globals.browser } },
  { files: ["tools/web/page/{worker,reader}.js"], languageOptions: { globals: globals.worker } },
  { ignores: [...PAGE_SCRIPTS, ...PAGE_MODULES], languageOptions: { globals: globals.node } },
  // These tests pass functions to the page.
  { files: ["docs-site/tests/browser/*.js"], languageOptions: { globals: globals.browser } },
];
