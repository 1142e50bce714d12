import { writeFileSync } from "node:fs";
import { controlSchema } from "./control-schema.ts";
import { specSchema } from "./spec-schema.ts";

writeFileSync("schemas/spec.schema.json", `${JSON.stringify(specSchema(), null, 2)}\n`);
writeFileSync("schemas/control.schema.json", `${JSON.stringify(controlSchema(), null, 2)}\n`);
