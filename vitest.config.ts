import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const CLUSTER_TESTS = "**/*.cluster.test.ts";
const INSTALL_TESTS = "**/*.install.test.ts";

export default defineConfig({
  resolve: { alias: { "@": fileURLToPath(new URL(".", import.meta.url)) } },
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // The default leaves a core free, which on two cores is half of them.
    maxWorkers: "100%",
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          include: ["{app,bench,components,deploy,docs,e2e,lib,scripts,server}/**/*.test.{ts,tsx}"],
          exclude: [CLUSTER_TESTS, INSTALL_TESTS],
        },
      },
      { extends: true, test: { name: "cluster", include: [`{deploy,e2e,server}/${CLUSTER_TESTS}`] } },
      { extends: true, test: { name: "install", include: [`scripts/${INSTALL_TESTS}`] } },
    ],
  },
});
