import { writeFileSync } from "node:fs";
import { specSchema } from "./spec-schema.ts";

writeFileSync("schemas/spec.schema.json", `${JSON.stringify(specSchema(), null, 2)}\n`);
