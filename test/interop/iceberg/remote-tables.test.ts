import { join } from "node:path";
import { PutObjectCommand } from "@aws-sdk/client-s3";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { generate, infer, verify } from "../../../src/index.ts";
import { evolving, WRITE_MODES } from "../../iceberg/changing-tables.ts";
import { scanExactRows } from "../../support/iceberg/scan.ts";
import { appendingSpec, evolvingSpec } from "../../support/iceberg/small-table.ts";
import { type S3Server, startS3 } from "../../support/servers/s3.ts";
import { useFolder } from "../../support/test-folder.ts";

const folder = useFolder();
let server: S3Server;

beforeAll(async () => {
  server = await startS3();
  for (const [name, value] of Object.entries(server.env)) vi.stubEnv(name, value);
});
afterAll(async () => {
  vi.unstubAllEnvs();
  await server?.stop();
});

test("a table on S3 is replaced, and read by its folder or its metadata file", async () => {
  const lake = `s3://${server.bucket}/lake`;
  await generate(appendingSpec(3), { format: "iceberg", output: lake, threads: 1 });
  for (const output of [lake, folder.path])
    await generate(evolvingSpec(), { format: "iceberg", output, threads: 1 });
  const rows = await scanExactRows(join(folder.path, "t"));
  expect(await scanExactRows(`${lake}/t/`)).toEqual(rows);
  expect(await scanExactRows(`s3a://${server.bucket}/lake/t/metadata/v2.metadata.json`)).toEqual(rows);
  await expect(scanExactRows(lake)).rejects.toThrow(`${lake}/t is an Iceberg table`);
  expect((await infer(`${lake}/t`)).tables).toEqual([{ name: "t", columnCount: 3 }]);
});

test.each(WRITE_MODES)("a change feed goes to S3 with %s", async (writeMode) => {
  const [spec, output] = [evolving(writeMode), `s3://${server.bucket}/${writeMode}`];
  await generate(spec, { format: "iceberg", output, threads: 1 });
  expect(await verify(spec, `${output}/accounts`, { threads: 1 })).toMatchObject({ passed: true });
});

test("infer reads SQL from S3, and replaces no spec there unasked", async () => {
  const { client, bucket } = server;
  await client.send(new PutObjectCommand({ Bucket: bucket, Key: "a.sql", Body: "CREATE TABLE a (n INT);" }));
  const [source, output] = [`s3://${bucket}/a.sql`, `s3://${bucket}/specs/a.json`];
  expect((await infer(source, { output })).tables).toEqual([{ name: "a", columnCount: 1 }]);
  await expect(infer(source, { output })).rejects.toThrow("is already there");
  await infer(source, { output, overwrite: true });
  await expect(infer(source, { output: source, overwrite: true })).rejects.toThrow("is the source");
});
