// Run from the top of the repository, which the patterns here are relative to.
import js from "@eslint/js";
import globals from "globals";

const PAGE_SCRIPTS = ["docs-site/assets/*.js", "tools/layoutc/src/**/*.js"];

export default [
  { ignores: ["**/target/", "out/"] },
  js.configs.recommended,
  { files: PAGE_SCRIPTS, languageOptions: { sourceType: "script", globals: globals.browser } },
  { ignores: PAGE_SCRIPTS, languageOptions: { globals: globals.node } },
  // These tests pass functions to the page.
  { files: ["docs-site/tests/browser/*.js"], languageOptions: { globals: globals.browser } },
];
