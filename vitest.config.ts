import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const CLUSTER_TESTS = "**/*.cluster.test.ts";
const CORE_TESTS = "lib/**/*.test.ts";
const MOCKING_TESTS = "lib/analysis/rules/shared/rule.test.ts";
const INSTALL_TESTS = "**/*.install.test.ts";

export default defineConfig({
  resolve: { alias: { "@": fileURLToPath(new URL(".", import.meta.url)) } },
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // The default leaves a core free, which on two cores is half of them.
    maxWorkers: "100%",
    globalSetup: "e2e/support/cli/shared-build.ts",
    projects: [
      {
        extends: true,
        // The pure core keeps no state, so its files need not each load the analysis anew.
        test: { name: "unit-core", include: [CORE_TESTS], exclude: [MOCKING_TESTS], isolate: false },
      },
      {
        extends: true,
        test: {
          name: "unit",
          include: ["{app,bench,components,deploy,docs,e2e,scripts,server}/**/*.test.{ts,tsx}", MOCKING_TESTS],
          exclude: [CLUSTER_TESTS, INSTALL_TESTS],
        },
      },
      { extends: true, test: { name: "cluster", include: [`{deploy,e2e,server}/${CLUSTER_TESTS}`] } },
      { extends: true, test: { name: "install", include: [`scripts/${INSTALL_TESTS}`] } },
    ],
  },
});
