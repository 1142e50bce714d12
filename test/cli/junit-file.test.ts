import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { EVENTS, test } from "./sandbox.ts";

test("--junit leaves the spec alone when it is named by a slip", async ({ sandbox }) => {
  await sandbox.refuses(["verify", "-c", "spec.json", "output", "--junit", "spec.json"], /is in the way/);
  expect(JSON.parse(readFileSync(sandbox.path("spec.json"), "utf8"))).toEqual(EVENTS);
});
