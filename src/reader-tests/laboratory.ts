import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Workspace } from "../batch/workspace.ts";
import { literalAsJson } from "../schema/literal-format.ts";
import { INT64 } from "../schema/types.ts";
import type { Openers } from "../threads/recipe.ts";
import { bareField, type Query, rowsOf, type Sample } from "./cases/sample.ts";
import type { WrittenSample } from "./files/columns.ts";
import { writeFile } from "./files/file.ts";
import { writeTable } from "./files/table.ts";
import type { Answer, Reader } from "./readers/reader.ts";
import { requestOf } from "./readers/request.ts";
import { ReusedPool } from "./reused-pool.ts";
import type { TestedFormat } from "./types.ts";

/** Between two cases, all files and answers are dropped once they hold more rows than this. */
const MOST_KEPT_ROWS = 400_000;
const ROWS_PER_FILE = 20;

/** A sample on disk, with the answers that the reader has given for it. */
export interface Specimen extends WrittenSample {
  format: TestedFormat;
  answers: Map<string, Answer>;
  control?: Specimen;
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

/** Writes samples into a temporary folder and has the reader read them, each once. */
export class Laboratory {
  readCount = 0;
  readonly #reader: Reader;
  readonly #pools: ReusedPool;
  readonly #workspace = new Workspace();
  readonly #folder = mkdtempSync(join(tmpdir(), "lakeproof-reader-"));
  readonly #specimens = new Map<string, Specimen>();
  /** For each format, the plainest file, once the reader has read it. */
  readonly #canaries = new Map<TestedFormat, Specimen>();
  #fileCount = 0;
  #keptRows = 0;

  constructor(reader: Reader, openers: Openers) {
    this.#reader = reader;
    this.#pools = new ReusedPool(openers);
  }

  /** Writes the table `input`, or the file `NAME.FORMAT`, into a folder. */
  async writeInto(folder: string, sample: Sample, name = "input"): Promise<Specimen> {
    const { format } = sample;
    const workspace = this.#workspace;
    mkdirSync(folder, { recursive: true });
    try {
      const written = await (format === "iceberg"
        ? this.#pools.use((pool) => writeTable(workspace, pool, sample, folder))
        : writeFile(workspace, sample, format, join(folder, `${name}.${format}`)));
      return { ...written, format, answers: new Map() };
    } finally {
      for (const arena of [workspace.scratch, workspace.output, workspace.constants]) arena.reset();
    }
  }

  async write(sample: Sample): Promise<Specimen> {
    const { format, field, rows, features, groupRows, isControl = false } = sample;
    const cells = rows.map(({ id, value }) => `${id} ${literalAsJson(field.type, value)}`);
    const contents = JSON.stringify([format, field, features, groupRows, isControl, cells]);
    const key = createHash("sha1").update(contents).digest("hex");
    const known = this.#specimens.get(key);
    if (known) return known;
    // No path comes twice, since readers keep what they know of a file.
    const number = this.#fileCount++;
    const folder = join(this.#folder, "cases", format === "iceberg" ? `${number}` : "");
    const specimen = await this.writeInto(folder, sample, `${number}-input`);
    this.#keptRows += rows.length + ROWS_PER_FILE;
    this.#specimens.set(key, specimen);
    return specimen;
  }

  async controlOf(specimen: Specimen): Promise<Specimen> {
    specimen.control ??= await this.write(controlSample(specimen));
    return specimen.control;
  }

  /** Reads the plainest file of a format, which from then on tells whether an error has spoilt the reader. */
  async begin(format: TestedFormat): Promise<Answer> {
    const canary = await this.writeInto(join(this.#folder, format), plainestSample(format));
    const answer = await this.#ask(canary, {});
    if (answer.kind === "rows") this.#canaries.set(format, canary);
    return answer;
  }

  async read(specimen: Specimen, query: Query): Promise<Answer> {
    const key = JSON.stringify(requestOf(specimen.format, specimen, query));
    const known = specimen.answers.get(key);
    if (known) return known;
    let answer = await this.#ask(specimen, query);
    // A busy machine looks like a hang, and an earlier read may have laid the ground for a crash.
    if (answer.kind === "hang" || answer.kind === "crash") {
      await this.#askCanary(specimen.format);
      answer = await this.#ask(specimen, query);
    }
    if (answer.kind === "rows") this.#keptRows += answer.rowCount;
    else if (answer.kind !== "unsupported" && !(await this.#askCanary(specimen.format))) {
      await this.#reader.restart();
    }
    specimen.answers.set(key, answer);
    return answer;
  }

  /** To be called between cases. */
  tidy(): void {
    if (this.#keptRows < MOST_KEPT_ROWS) return;
    rmSync(join(this.#folder, "cases"), { recursive: true, force: true });
    this.#specimens.clear();
    this.#keptRows = 0;
  }

  async close(): Promise<void> {
    await this.#pools.close();
    rmSync(this.#folder, { recursive: true, force: true });
  }

  async #askCanary(format: TestedFormat): Promise<boolean> {
    const canary = this.#canaries.get(format);
    return !canary || (await this.#ask(canary, {})).kind === "rows";
  }

  #ask(specimen: Specimen, query: Query): Promise<Answer> {
    this.readCount++;
    return this.#reader.read(requestOf(specimen.format, specimen, query), specimen.fields);
  }
}
