import { Workspace } from "../../src/batch/workspace.ts";
import { openReader } from "../../src/formats/parquet/reader.ts";
import { inputOfBytes } from "../../src/storage/input-file.ts";

/** The most bytes that are read at once while the first row group is decoded. */
export async function largestReadOf(bytes, projection = (fields) => fields) {
  const whole = inputOfBytes("test", bytes);
  let largest = 0;
  const readInto = (offset, target) => {
    largest = Math.max(largest, target().length);
    return whole.readInto(offset, target);
  };
  const workspace = new Workspace();
  const reader = await openReader(workspace, { ...whole, readInto }, {});
  for await (const _ of reader.read(0, projection(reader.fields))) workspace.scratch.reset();
  return largest;
}
