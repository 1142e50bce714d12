// Loaded before the command. Counts the calls that change a folder, and signals its own process before one of them.
const fs = require("node:fs");

const {
  SIGNAL,
  SIGNAL_STEP,
  SIGNAL_CALLS = "mkdtempSync,renameSync,linkSync,rmSync,rmdirSync",
} = process.env;
let step = 0;

for (const name of SIGNAL_CALLS.split(",")) {
  const change = fs[name];
  fs[name] = (...args) => {
    if (++step === Number(SIGNAL_STEP)) process.kill(process.pid, SIGNAL);
    return change(...args);
  };
}

if (require("node:worker_threads").isMainThread) {
  process.on("exit", () => fs.writeFileSync("steps.txt", String(step)));
}
