import { expect, test } from "vitest";
import { Workspace } from "../../src/batch/workspace.ts";

test("the draws are SplitMix64's", () => {
  const workspace = new Workspace();
  const out = workspace.scratch.allocate(24);
  workspace.kernels.draw64(0n, 1n, 0, 3, out);
  // What java.util.SplittableRandom gives for the seed 0.
  expect([0, 8, 16].map((offset) => workspace.view.getBigUint64(out + offset, true))).toEqual([
    0xe220a8397b1dcdafn,
    0x6e789e6aa1b965f4n,
    0x06c45d188009454fn,
  ]);
});
