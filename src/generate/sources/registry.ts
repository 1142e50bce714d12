// A source for each kind of values, under the name of the kind.

export { booleans } from "./booleans.ts";
export { bytes, uuids } from "./bytes.ts";
export { characters } from "./characters.ts";
export { bsonDocuments, jsonDocuments, points } from "./documents.ts";
export { floats } from "./floats.ts";
export { formula } from "./formula.ts";
export { floatHistogram, integralHistogram } from "./histogram.ts";
export { integers, multiples } from "./integers.ts";
export { ipv4 } from "./ipv4.ts";
export { list, map } from "./list.ts";
export { offset } from "./offset.ts";
export { phrases } from "./phrases.ts";
export { pool } from "./pool.ts";
export { companion, groupNumbers, reference } from "./reference.ts";
export { runs, sequence } from "./sequence.ts";
export { cycle, set } from "./set.ts";
export { struct } from "./struct.ts";
export { template } from "./template.ts";
export { cardinality, unique } from "./unique.ts";
export { variants } from "./variants.ts";
