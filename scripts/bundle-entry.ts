// Built as dist/bundle.cjs. Only the modules that a front leads to are evaluated.

export const FRONTS = {
  cli: () => require("../src/cli/main.ts"),
  worker: () => require("../src/commands/worker.ts"),
  library: () => require("../src/index.ts"),
};
