import { runSparkSql } from "../../support/spark.ts";
import { testMerges } from "./merges.ts";

testMerges(({ batches, tables }) => {
  const [first, ...later] = batches.map((path) => `parquet.\`${path}\``);
  return runSparkSql(
    tables.flatMap(({ path, rows, source, update, remove, insert }) => [
      `CREATE TABLE delta.\`${path}\` USING delta AS SELECT * FROM ${first}`,
      ...later.map(
        (
          batch,
        ) => `MERGE INTO delta.\`${path}\` t USING (${source.replace("{batch}", batch)}) s ON t.id = s.id
          ${remove ? `WHEN MATCHED AND ${remove} THEN DELETE` : ""}
          WHEN MATCHED AND ${update} THEN UPDATE SET * WHEN NOT MATCHED AND ${insert} THEN INSERT *`,
      ),
      `INSERT OVERWRITE DIRECTORY '${rows}' USING parquet SELECT * FROM delta.\`${path}\` WHERE _op <> 'd'`,
    ]),
  );
});
