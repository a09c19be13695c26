import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import globals from "globals";
import tseslint from "typescript-eslint";
import { house, HOUSE_FILES } from "./scripts/eslint/house.mjs";

const TESTS = ["**/*.test.{ts,tsx}", "e2e/*.ts", "e2e/{fuzz,support}/**"];

const forbidImports = (group, message) => ({ "no-restricted-imports": ["error", { patterns: [{ group, message }] }] });

export default tseslint.config(
  { ignores: ["dist", ".next*", ".tools", "next-env.d.ts", "test-results", "playwright-report"] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ["**/*.{ts,tsx}"], extends: [tseslint.configs.strict] },
  {
    files: ["{app,bench,components,e2e,lib,server}/**/*.{ts,tsx}"],
    ignores: TESTS,
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/no-floating-promises": "error",
      "@typescript-eslint/no-misused-promises": "error",
      "@typescript-eslint/switch-exhaustiveness-check": ["error", { considerDefaultExhaustiveForUnions: true }],
    },
  },
  { files: ["{app,components}/**/*.{ts,tsx}"], ...reactHooks.configs.flat.recommended },
  { files: HOUSE_FILES, ignores: TESTS, plugins: { house }, rules: { "house/one-way": "error" } },
  {
    files: ["lib/**"],
    ignores: TESTS,
    rules: {
      ...forbidImports(["node:*", "react", "next", "next/*"], "lib is the pure core: no I/O, React or Next."),
      "no-restricted-properties": ["error", { object: "Date", property: "now", message: "Time is input." }],
    },
  },
  {
    files: ["server/**"],
    ignores: TESTS,
    rules: forbidImports(["react"], "The server draws nothing."),
  },
  {
    files: ["components/**"],
    ignores: TESTS,
    rules: forbidImports(["node:*"], "Components run in the browser."),
  },
);
