import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import globals from "globals";
import tseslint from "typescript-eslint";

const TESTS = ["**/*.test.{ts,tsx}", "e2e/*.ts", "e2e/{fuzz,support}/**"];

const folder = (name) => [`@/${name}/**`, `**/../${name}/**`];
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
  {
    files: ["lib/**"],
    ignores: TESTS,
    rules: {
      ...forbidImports(
        [...folder("server"), ...folder("components"), ...folder("app"), "node:*", "react", "next", "next/*"],
        "lib is the pure core: no I/O, React or Next.",
      ),
      "no-restricted-properties": ["error", { object: "Date", property: "now", message: "Time is input." }],
    },
  },
  {
    files: ["server/**"],
    ignores: TESTS,
    rules: forbidImports([...folder("components"), ...folder("app"), "react"], "server may import only lib."),
  },
  {
    files: ["components/**"],
    ignores: TESTS,
    rules: forbidImports([...folder("server"), ...folder("app"), "node:*"], "components may import only lib."),
  },
);
