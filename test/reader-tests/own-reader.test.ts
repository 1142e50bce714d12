import { TESTED_FORMATS } from "../../src/reader-tests/types.ts";
import { testOwnReader } from "./own-reader.ts";

testOwnReader(TESTED_FORMATS.filter((format) => format !== "iceberg"));
