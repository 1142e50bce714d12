import { defineConfig } from "vitest/config";
import { summaryReporter } from "./test/support/summary-reporter.ts";

export default defineConfig({
  test: {
    reporters: ["default", summaryReporter],
    maxWorkers: "100%",
    projects: [
      {
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: ["test/interop/**", "test/package/**"],
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      // These fetch packages on their first run.
      ...["interop", "package"].map((name) => ({
        test: { name, include: [`test/${name}/**/*.test.ts`], testTimeout: 600_000, hookTimeout: 1_200_000 },
      })),
    ],
  },
});
