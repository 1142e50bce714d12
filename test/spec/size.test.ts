import { expect, test } from "vitest";
import { sizeOf } from "../../src/spec/size.ts";
import { columnOf } from "./support.ts";

test("a set's typical size follows its weights", async () => {
  const column = await columnOf({ type: "string", set: ["a", "b".repeat(101)], weights: [99, 1] });
  const { typical, largest } = sizeOf(column);
  expect(typical).toBeCloseTo(4 + 2);
  expect(largest).toBe(4 + 101);
});
