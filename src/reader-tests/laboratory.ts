import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { serialize } from "node:v8";
import { Workspace } from "../batch/workspace.ts";
import { type Field, INT64 } from "../schema/types.ts";
import type { Openers } from "../threads/recipe.ts";
import { bareField, type Query, rowsOf, type Sample } from "./cases/sample.ts";
import type { WrittenSample } from "./files/columns.ts";
import { writeFile } from "./files/file.ts";
import { writeHeldRows } from "./files/held-rows.ts";
import { writeTable } from "./files/table.ts";
import { Lender } from "./lender.ts";
import type { Answer, Reader, Request } from "./readers/reader.ts";
import { operationsOf, requestOf, resultFields } from "./readers/request.ts";
import { ReusedPool } from "./reused-pool.ts";
import type { TestedFormat } from "./types.ts";

/** Cases of one type share their small control files, so these are kept, with their answers. */
export const MOST_SHARED_ROWS = 200;
const MOST_KEPT_CONTROLS = 1000;
const MOST_WORKSPACE_BYTES = 128 << 20;

/** A sample on disk, with the answers that the reader has given for it. */
export interface Specimen extends WrittenSample {
  format: TestedFormat;
  answers: Map<string, Promise<Answer>>;
  control?: Promise<Specimen>;
}

/** A file that any reader of its format should read. */
export function plainestSample(format: TestedFormat): Sample {
  const field = { name: "c", type: INT64, nullable: true };
  return { format, field, rows: rowsOf([1n]), features: [], isControl: true };
}

/** The same rows in the plainest layout. */
export function controlSample({ format, fields, rows }: Specimen): Sample {
  return { format, field: bareField(fields[0]!), rows, features: [], isControl: true };
}

/** Writes samples into a temporary folder and has any idle copy of the reader read them, each once. */
export class Laboratory {
  readCount = 0;
  readonly #readers: Lender<Reader>;
  readonly #supports: unknown[];
  readonly #desk = new Lender([{ workspace: new Workspace() }]);
  readonly #pools: ReusedPool;
  readonly #folder = mkdtempSync(join(tmpdir(), "lakeproof-reader-"));
  readonly #specimens = new Map<string, Promise<Specimen>>();
  readonly #sharedControls = new Map<string, Promise<Specimen>>();
  /** For each format, the plainest file, once the reader has read it. */
  readonly #canaries = new Map<TestedFormat, Specimen>();
  #fileCount = 0;

  constructor(readers: Reader[], openers: Openers) {
    this.#readers = new Lender(readers);
    this.#supports = readers[0]!.supports;
    this.#pools = new ReusedPool(openers);
  }

  /** Writes the table `input`, or the file `NAME.FORMAT`, into a folder. */
  async writeInto(folder: string, sample: Sample, name = "input"): Promise<Specimen> {
    const { format } = sample;
    mkdirSync(folder, { recursive: true });
    const written = await (format === "iceberg"
      ? this.#inWorkspace((workspace) =>
          this.#pools.use((pool) => writeTable(workspace, pool, sample, folder)),
        )
      : writeHeldRows(sample, (held) =>
          this.#inWorkspace((workspace) =>
            writeFile(workspace, held, format, join(folder, `${name}.${format}`)),
          ),
        ));
    return { ...written, format, answers: new Map() };
  }

  write(sample: Sample): Promise<Specimen> {
    const { format, field, rows, features, groupRows, isControl = false } = sample;
    const cells = rows.flatMap(({ id, value }) => [id, value]);
    const contents = serialize([JSON.stringify([format, field, features, groupRows, isControl]), cells]);
    const key = createHash("sha1").update(contents).digest("hex");
    const isShared = isControl && rows.length <= MOST_SHARED_ROWS;
    const [specimens, shelf] = isShared ? [this.#sharedControls, "controls"] : [this.#specimens, "cases"];
    if (!specimens.has(key)) {
      // No path comes twice, since readers keep what they know of a file.
      const number = this.#fileCount++;
      const folder = join(this.#folder, shelf, format === "iceberg" ? `${number}` : "");
      specimens.set(key, this.writeInto(folder, sample, `${number}-input`));
    }
    return specimens.get(key)!;
  }

  controlOf(specimen: Specimen): Promise<Specimen> {
    specimen.control ??= this.write(controlSample(specimen));
    return specimen.control;
  }

  /** Reads the plainest file of a format, which from then on tells whether an error has spoilt the reader. */
  async begin(format: TestedFormat): Promise<Answer> {
    const canary = await this.writeInto(join(this.#folder, format), plainestSample(format));
    const answer = await this.read(canary, {});
    if (answer.kind === "rows") this.#canaries.set(format, canary);
    return answer;
  }

  read(specimen: Specimen, query: Query): Promise<Answer> {
    const lacking = operationsOf(query).find((name) => !this.#supports.includes(name));
    if (lacking) return Promise.resolve({ kind: "unsupported", message: lacking });
    const request = requestOf(specimen.format, specimen, query);
    const fields = query.aggregate ? resultFields(specimen.fields, query) : specimen.fields;
    const key = JSON.stringify([request.columns, request.where, query.aggregate, query.slice]);
    const answer =
      specimen.answers.get(key) ?? this.#readers.use((reader) => this.#readSurely(reader, request, fields));
    specimen.answers.set(key, answer);
    return answer;
  }

  /** Drops files and answers. To be called while no case runs. */
  tidy(): void {
    this.#specimens.clear();
    rmSync(join(this.#folder, "cases"), { recursive: true, force: true });
    if (this.#sharedControls.size < MOST_KEPT_CONTROLS) return;
    this.#sharedControls.clear();
    rmSync(join(this.#folder, "controls"), { recursive: true, force: true });
  }

  async close(): Promise<void> {
    await this.#pools.close();
    rmSync(this.#folder, { recursive: true, force: true });
  }

  #inWorkspace(write: (workspace: Workspace) => Promise<WrittenSample>): Promise<WrittenSample> {
    return this.#desk.use(async (desk) => {
      const { workspace } = desk;
      try {
        return await write(workspace);
      } finally {
        for (const arena of [workspace.scratch, workspace.output, workspace.constants]) arena.reset();
        // Writers keep arenas of their own, which no reset reaches.
        if (workspace.bytes.length > MOST_WORKSPACE_BYTES) desk.workspace = new Workspace();
      }
    });
  }

  async #readSurely(reader: Reader, request: Request, fields: Field[]): Promise<Answer> {
    const { format } = request;
    this.readCount++;
    let answer = await reader.read(request, fields);
    // A busy machine looks like a hang, and an earlier read may have laid the ground for a crash.
    if (answer.kind === "hang" || answer.kind === "crash") {
      await this.#readsCanary(reader, format);
      answer = await reader.read(request, fields);
    }
    const isError = answer.kind !== "rows" && answer.kind !== "unsupported";
    if (isError && !(await this.#readsCanary(reader, format))) await reader.restart();
    return answer;
  }

  async #readsCanary(reader: Reader, format: TestedFormat): Promise<boolean> {
    const canary = this.#canaries.get(format);
    return !canary || (await reader.read(requestOf(format, canary, {}), canary.fields)).kind === "rows";
  }
}
