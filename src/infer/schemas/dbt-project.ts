import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { decodeText } from "../../base/user-text.ts";
import { fileError } from "../../formats/file-error.ts";
import { localPathOf } from "../../storage/address.ts";
import type { Draft } from "../draft.ts";
import type { Dialect } from "../sql/dialects.ts";
import type { SqlText } from "../sql/tokens.ts";
import { listOf } from "./dbt-tests.ts";

const PROJECT_FILE = "dbt_project.yml";

/** The folder of the dbt project that a place is, or whose `dbt_project.yml` it is. */
export function dbtProjectAt(place: string): string | undefined {
  const path = localPathOf(place);
  if (!path) return undefined;
  const folder = basename(path) === PROJECT_FILE ? dirname(path) : path;
  return existsSync(join(folder, PROJECT_FILE)) ? folder : undefined;
}

function readFile(file: string): Required<Pick<SqlText, "file" | "text">> {
  try {
    return { file, text: decodeText(readFileSync(file)) };
  } catch (error) {
    throw fileError(file, error);
  }
}

/** As in dbt, files whose names start with a dot or a mark of an editor's backup do not count. */
function propertiesFilesIn(folder: string): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => /^[^.#~].*\.ya?ml$/.test(basename(path)))
    .map((path) => join(folder, path))
    .sort();
}

/** The source tables that the project's `model-paths` declare. */
export async function draftOfDbtProject(folder: string, dialect?: Dialect): Promise<Draft> {
  const { draftOfDbtSources, readYaml } = await import("./dbt.ts");
  const { root } = readYaml(readFile(join(folder, PROJECT_FILE)));
  const paths = listOf(root["model-paths"] ?? ["models"]).map((path) => join(folder, String(path)));
  const files = [...new Set(paths.flatMap(propertiesFilesIn))].map(readFile);
  const joined: Required<SqlText> = { file: join(folder, PROJECT_FILE), text: "", parts: [] };
  for (const { file, text } of files) {
    const start = joined.text.length;
    joined.parts.push({ file, start, end: start + text.length });
    // The line break keeps an error at a file's very end from being taken for the next file's.
    joined.text += `${text}\n`;
  }
  return draftOfDbtSources(joined, dialect);
}
