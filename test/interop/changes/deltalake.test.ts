import { runDeltalake } from "../../support/delta/deltalake.ts";
import { testMerges } from "./merges.ts";

testMerges((job) => runDeltalake("test/interop/changes/merge_with_deltalake.py", [JSON.stringify(job)]));
