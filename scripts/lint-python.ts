import { spawnSync } from "node:child_process";
import { pythonInterpreter } from "../test/support/python.ts";

// The rivals and outside readers are Python, which Biome does not read.
const check = [
  "check",
  "--no-cache",
  "--isolated",
  "--select",
  "E4,E7,E9,F,B",
  "--ignore",
  "B905",
  "adapters",
  "bench",
  "test",
];
const { status } = spawnSync(await pythonInterpreter(), ["-m", "ruff", ...check], { stdio: "inherit" });
process.exitCode = status ?? 1;
