import { readFileSync, writeFileSync } from "node:fs";
import { withFolder } from "../test/support/paths.ts";
import { TYPES_DOCUMENT, withCurrentTable } from "./type-table.ts";

const document = readFileSync(TYPES_DOCUMENT, "utf8");
writeFileSync(TYPES_DOCUMENT, await withFolder((folder) => withCurrentTable(document, folder)));
