import { startHadoop } from "../test/support/servers/hadoop.ts";
import { startPostgres } from "../test/support/servers/postgres.ts";
import { startS3 } from "../test/support/servers/s3.ts";

/** A folder or a database on a server. */
export interface Store {
  name: string;
  address: string;
  /** What a client needs in its environment. */
  env: Record<string, string>;
}

/** Runs `use` beside an HDFS and an S3 server on loopback, which keep their data below `parent`. */
export async function withStores<T>(
  parent: string | undefined,
  use: (stores: Store[]) => Promise<T>,
): Promise<T> {
  const s3 = await startS3(parent);
  try {
    const hadoop = await startHadoop({
      parent,
      fullSpeed: true,
      settings: { "dfs.permissions.enabled": "false" },
    });
    const stores = [
      { name: "hdfs", address: `${hadoop.webAddress}/survey`, env: {} },
      { name: "s3", address: `s3://${s3.bucket}/survey`, env: s3.env },
    ];
    return await use(stores).finally(hadoop.stop);
  } finally {
    await s3.stop();
  }
}

/** Runs `use` beside a PostgreSQL server on loopback, which keeps its data below `parent`. */
export async function withDatabase<T>(
  parent: string | undefined,
  use: (database: Store) => Promise<T>,
): Promise<T> {
  const server = await startPostgres(parent);
  return use({ name: "postgres", address: server.addressOf("postgres"), env: server.env }).finally(
    server.stop,
  );
}
