import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["target", "**/gen", "**/noughts.d.ts"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["clients/web/**"], languageOptions: { globals: globals.browser } },
  { files: ["bench/**", "deploy/**", "scripts/**"], languageOptions: { globals: globals.node } },
  // Browser tests hand functions to the page.
  {
    files: ["tests/**", "bench/page-load.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
  { files: ["**/*.ts"], extends: [typescript.configs.recommended] },
);
