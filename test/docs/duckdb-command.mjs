// `duckdb -c SQL`, through the same engine in its Node package.
import { DuckDBConnection } from "@duckdb/node-api";

const connection = await DuckDBConnection.create();
await connection.run("SET autoinstall_known_extensions = false");
await connection.run(process.argv[3]);
