import { createHash } from "node:crypto";
import { handleScan } from "../../scan/consumer.ts";
import type { Scan, ScanTask } from "../../scan/scan.ts";
import type { ThreadContext } from "../../threads/recipe.ts";
import { Sketcher, type TaskSketch } from "./sketcher.ts";

interface SketchSetup {
  scan: Scan;
  capacity: number;
  /** In row order. A sample goes by a file's number, so that it is the same wherever the files lie. */
  fileNames: string[];
}

/** Sends a sketch of every field for each task. */
export async function openHandler(context: ThreadContext, { scan, capacity, fileNames }: SketchSetup) {
  const { workspace } = context;
  const arena = workspace.createArena();
  const sketchers = scan.fields.map(({ type }) => new Sketcher(workspace, arena, type, capacity));
  const fileNumbers = new Map(fileNames.map((name, index) => [name, index]));

  function firstPriorityOf([part]: ScanTask): number {
    const position = `${fileNumbers.get(part!.file.name)} ${part!.splits?.[0]}`;
    return createHash("sha256").update(position).digest().readUint32LE();
  }

  const handler = handleScan<TaskSketch[]>(context, scan, {
    add({ columns }) {
      for (const [index, sketcher] of sketchers.entries()) sketcher.add(columns[index]!);
    },
    finish: (send) => send(sketchers.flatMap((sketcher) => sketcher.finishTask())),
  });
  const seeded: typeof handler = (task, sendEarly) => {
    const firstPriority = firstPriorityOf(task);
    for (const sketcher of sketchers) sketcher.startTask(firstPriority);
    return handler(task, sendEarly);
  };
  seeded.close = () => {
    arena.reset();
    return handler.close?.();
  };
  return seeded;
}
