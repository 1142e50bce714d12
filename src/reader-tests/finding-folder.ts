import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { conflict } from "../base/error.ts";
import { option } from "../base/options.ts";
import { literalAsJson } from "../schema/literal-format.ts";
import { typeName } from "../schema/type-syntax.ts";
import type { Field, Literal } from "../schema/types.ts";
import { NO_ROWS } from "./cases/sample.ts";
import type { Cause } from "./causes.ts";
import type { Catalogue } from "./files/catalogue.ts";
import { queryFor } from "./judge.ts";
import { controlSample, type Laboratory } from "./laboratory.ts";
import type { Reader, Request } from "./readers/reader.ts";
import { requestOf, resultFields } from "./readers/request.ts";
import { headlineOf } from "./report/text.ts";
import type { ReaderFailure } from "./types.ts";

/** It marks a folder as a finding's, and is written first. */
const REQUEST_FILE = "request.json";
const INPUT_TABLE = "input";
const CONTROL_FOLDER = "control";
const SHOWN_ROWS = 5;

function asLines(fields: Field[], rows: Literal[][]): string[] {
  return rows.map((row) => literalAsJson({ kind: "struct", fields }, row));
}

function fileName(text: string): string {
  return text
    .replace(/[^\w.]+/g, "-")
    .replace(/^[-.]+|-+$/g, "")
    .slice(0, 80);
}

/** Only a folder of an earlier finding is written into, and there only the files that a finding has. */
function clear(folder: string): void {
  if (!existsSync(folder) || readdirSync(folder).length === 0) return;
  if (!existsSync(join(folder, REQUEST_FILE)))
    throw conflict(`${folder} is in the way, and is no finding. Give ${option("output")} another folder.`);
  for (const table of [INPUT_TABLE, join(CONTROL_FOLDER, INPUT_TABLE)])
    rmSync(join(folder, table), { recursive: true, force: true });
}

function readme(finding: ReaderFailure, reader: Reader, about: string[], command: string): string {
  const input = basename(finding.file);
  const isTable = finding.format === "iceberg";
  return [
    `# ${reader.name} ${reader.version}: ${headlineOf(finding)}`,
    `To reproduce it, run this here:\n\n\`\`\`sh\n${command}\n\`\`\``,
    [
      `- \`${input}\` is the input.${isTable ? " Iceberg's metadata holds absolute paths, so put it back at the path that it states." : ""}`,
      `- \`${CONTROL_FOLDER}/${input}\` has the same rows in the plainest layout.`,
      `- \`${REQUEST_FILE}\` is the query.`,
      "- `expected.jsonl` has the rows that should come, in any order; a limit may keep others that pass. On null, NaN and -0 it follows the reader's own answer for the control.",
      finding.kind === "wrong"
        ? "- `found.jsonl` has those that came."
        : "- `error.txt` has what came in their place.",
    ].join("\n"),
    ...(about.length > 0 ? [`The failure needs:\n\n${about.map((line) => `- ${line}`).join("\n")}`] : []),
  ].join("\n\n");
}

/** The features that a cause needs, with those that are in no catalogue. */
function layoutOf({ sample, query, failure }: Cause): string[] {
  const layout = [...sample.features];
  if (sample.rows.length === 0) layout.push(NO_ROWS);
  else if (sample.groupRows !== undefined) layout.push("row-groups");
  // The control answered this query otherwise, and it has no statistics.
  const isPruned = (query.condition || query.aggregate) && failure.kind !== "crash" && !failure.isInControl;
  return layout.length === 0 && isPruned ? ["statistics"] : layout;
}

function reductionOf({ aggregate, columns, limit, offset }: Request): string | null {
  if (aggregate) return `${aggregate}(${columns ?? "*"})`;
  return limit === undefined ? null : `LIMIT ${limit}${offset ? ` OFFSET ${offset}` : ""}`;
}

/** Leaves a folder that shows a cause to someone who does not have lakeproof. That of a related one lies in the finding's. */
export async function saveFinding(
  { laboratory, reader, output }: { laboratory: Laboratory; reader: Reader; output: string },
  catalogue: Catalogue,
  cause: Cause,
  finding?: ReaderFailure,
): Promise<ReaderFailure> {
  const { id, sample, failure, symptom } = cause;
  const { format } = sample;
  const { kind, found, comparison } = failure;
  const type = typeName(sample.field.type);
  const layout = layoutOf(cause);
  const name = `${fileName([kind, format, type, ...layout].join("-"))}-${id}`;
  const folder = finding
    ? join(finding.folder, "related", name)
    : resolve(output, fileName(`${reader.name}-${reader.version}`), name);
  clear(folder);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, REQUEST_FILE), "");
  const specimen = await laboratory.writeInto(folder, sample);
  const query = queryFor(sample, specimen, cause.query);
  const request = requestOf(format, { ...specimen, path: relative(folder, specimen.path) }, query);
  const save = (file: string, lines: string[]) =>
    writeFileSync(join(folder, file), lines.map((line) => `${line.trimEnd()}\n`).join(""));
  save(REQUEST_FILE, [JSON.stringify(request)]);
  await laboratory.writeInto(join(folder, CONTROL_FOLDER), controlSample(specimen));

  const expectedLines = asLines(resultFields(specimen.fields, query), failure.expected);
  const foundRows = Array.from({ length: found?.rowCount ?? 0 }, (_, row) =>
    found!.columns.map((cells) => cells[row]!),
  );
  const foundLines = asLines(found?.fields ?? [], foundRows);
  const firstOf = (lines: string[], places: number[] = []) =>
    places.slice(0, SHOWN_ROWS).map((place) => lines[place]!);
  const words = failure.message?.replaceAll(/[^\s'"]*lakeproof-reader-[^\s'"]*[/\\](\d+-)?(?=input)/g, "");
  const saved: ReaderFailure = {
    id,
    kind,
    format,
    type,
    types: [...cause.types],
    layout,
    filter: request.where,
    columns: query.columns && !query.aggregate ? request.columns : null,
    reduction: reductionOf(request),
    rowCount: specimen.rows.length,
    message: words ? `${symptom}: ${words.split("\n")[0]!.slice(0, 300)}` : symptom,
    missingRows: firstOf(expectedLines, comparison?.missing),
    unexpectedRows: firstOf(foundLines, comparison?.unexpected),
    file: specimen.location,
    folder,
  };
  save("expected.jsonl", expectedLines);
  if (found) save("found.jsonl", foundLines);
  else save("error.txt", [words!]);
  const { command, files } = await reader.reproduction(request);
  for (const [file, text] of Object.entries(files)) save(file, [text]);
  const about = catalogue.features
    .filter((each) => layout.includes(each.name))
    .map((each) => `\`${each.name}\`: ${each.about}`);
  save("README.md", [readme(saved, reader, about, command)]);
  return saved;
}
