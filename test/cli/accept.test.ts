import { writeFileSync } from "node:fs";
import { expect } from "vitest";
import { test } from "./sandbox.ts";

test("--accept takes a loss with digits in its name", async ({ sandbox }) => {
  sandbox.useSpec({
    numRows: 1,
    columns: [{ name: "bytes", type: "binary", fixedValues: ["00ff"], nullRatio: 0 }],
  });
  writeFileSync(sandbox.path("copy.csv"), "bytes\nAP8=\n");
  const command = ["verify", "-c", "spec.json", "copy.csv"];
  expect((await sandbox.start(command).ended).status).toBe(1);
  expect((await sandbox.start([...command, "--accept", "bytes=as-base64"]).ended).status).toBe(0);
});
