import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { LOOPBACK } from "./process.ts";

export interface Registry {
  url: string;
  /** The schema with the id `n` is at `n - 1`. */
  schemas: string[];
  subjects: string[];
  stop(): Promise<void>;
}

/** A stand-in for Confluent's schema registry, which Maven Central lacks. `account` is `user:password`. */
export async function startRegistry(account?: string): Promise<Registry> {
  const schemas: string[] = [];
  const subjects: string[] = [];
  const server = createServer(async (request, response) => {
    const answer = (status: number, body: object) => response.writeHead(status).end(JSON.stringify(body));
    if (account && request.headers.authorization !== `Basic ${btoa(account)}`) {
      return answer(401, { error_code: 401, message: "Unauthorized" });
    }
    const subject = /^\/subjects\/([^/]+)\/versions$/.exec(request.url!)?.[1];
    if (subject && request.method === "POST") {
      const { schema } = (await json(request)) as { schema: string };
      if (!schemas.includes(schema)) schemas.push(schema);
      subjects.push(subject);
      return answer(200, { id: schemas.indexOf(schema) + 1 });
    }
    const schema = schemas[Number(/^\/schemas\/ids\/(\d+)$/.exec(request.url!)?.[1]) - 1];
    return schema ? answer(200, { schema }) : answer(404, { error_code: 40403, message: "Schema not found" });
  });
  await once(server.listen(0, LOOPBACK), "listening");
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`,
    schemas,
    subjects,
    async stop() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
}
