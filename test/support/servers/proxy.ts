import { once } from "node:events";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { Transform } from "node:stream";
import { LOOPBACK } from "./process.ts";

/** Names the server that a redirected request was meant for, such as a DataNode. */
const TARGET = "proxied-port";

export interface SeenRequest {
  method: string;
  url: string;
}

/** What befalls one request. */
export interface Fault {
  /** Answers in the server's place. */
  answer?: { status: number; body?: string };
  /** Cuts both connections once this much of the request's or the answer's body has passed. */
  cutAfter?: number;
  /** Lets the server do its work, and cuts the connection in place of its answer. */
  losesAnswer?: boolean;
  /** Nothing passes until it resolves. */
  heldUntil?: Promise<unknown>;
}

export interface FaultyProxy {
  port: number;
  requests: SeenRequest[];
  /** Asked about each request. */
  faultOf(request: SeenRequest): Fault | undefined;
  stop(): Promise<void>;
}

function cutter(limit: number, cut: () => void): Transform {
  let passed = 0;
  return new Transform({
    transform(chunk, _, done) {
      passed += chunk.length;
      if (passed > limit) cut();
      else done(null, chunk);
    },
  });
}

/** An HTTP proxy for the server at a loopback port. It keeps redirects to other ports within itself. */
export async function startProxy(serverPort: number): Promise<FaultyProxy> {
  function forward(incoming: IncomingMessage, outgoing: ServerResponse, fault: Fault): void {
    const { method, url = "", headers } = incoming;
    const [path, port = serverPort] = url.split(`&${TARGET}=`);
    const upstream = request({ host: LOOPBACK, port, method, path, headers, agent: false });
    function cut(): void {
      upstream.destroy();
      outgoing.destroy();
    }
    const limit = fault.cutAfter ?? Number.POSITIVE_INFINITY;
    outgoing.on("close", cut);
    upstream.on("error", cut).on("response", (answer) => {
      if (fault.losesAnswer) return cut();
      if (answer.headers.location?.includes("?")) {
        const next = new URL(answer.headers.location);
        answer.headers.location = `http://${LOOPBACK}:${proxy.port}${next.pathname}${next.search}&${TARGET}=${next.port}`;
      }
      outgoing.writeHead(answer.statusCode!, answer.headers);
      answer.on("error", cut).pipe(cutter(limit, cut)).pipe(outgoing);
    });
    incoming.pipe(cutter(limit, cut)).pipe(upstream);
  }

  const server = createServer({ requestTimeout: 0 }, async (incoming, outgoing) => {
    const seen = { method: incoming.method!, url: incoming.url! };
    proxy.requests.push(seen);
    const fault = proxy.faultOf(seen) ?? {};
    await fault.heldUntil;
    if (incoming.socket.destroyed) return;
    if (fault.answer) outgoing.writeHead(fault.answer.status, { connection: "close" }).end(fault.answer.body);
    else forward(incoming, outgoing, fault);
  });
  await once(server.listen(0, LOOPBACK), "listening");
  const proxy: FaultyProxy = {
    port: (server.address() as AddressInfo).port,
    requests: [],
    faultOf: () => undefined,
    async stop() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
  return proxy;
}

export function isRedirected({ url }: SeenRequest): boolean {
  return url.includes(TARGET);
}

/** Gives `fault` to the first `count` requests that match. */
export function atFirst(count: number, matches: (request: SeenRequest) => boolean, fault: Fault) {
  let left = count;
  return (request: SeenRequest) => (matches(request) && left-- > 0 ? fault : undefined);
}
