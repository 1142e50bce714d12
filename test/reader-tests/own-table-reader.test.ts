import { testOwnReader } from "./own-reader.ts";

testOwnReader(["iceberg"]);
