// `duckdb [FILE] -c SQL`, through the same engine in its Node package.
import { DuckDBInstance } from "@duckdb/node-api";

const file = process.argv[2] === "-c" ? undefined : process.argv[2];
const connection = await (await DuckDBInstance.create(file)).connect();
await connection.run("SET autoinstall_known_extensions = false");
await connection.run(process.argv.at(-1));
