import { badOption, ServiceError, unsupported } from "../../base/error.ts";
import { request } from "../../net/http.ts";
import { jsonOrEmpty } from "../../net/json.ts";
import { withRetries } from "../../net/retry.ts";
import type { KafkaAddress } from "./address.ts";
import { credentialsOf } from "./credentials.ts";

// The REST interface of Confluent's schema registry.

const SERVICE = "The schema registry";
const MEDIA_TYPE = "application/vnd.schemaregistry.v1+json";
const SIGN_IN = "Check LAKEPROOF_REGISTRY_USERNAME and LAKEPROOF_REGISTRY_PASSWORD.";
const REMEDIES: Record<number, string> = {
  401: SIGN_IN,
  403: SIGN_IN,
  409: "Use another topic, or change the subject's compatibility level.",
};
const SHOWN_LENGTH = 500;

interface Answer {
  id?: unknown;
  schema?: unknown;
  schemaType?: unknown;
  references?: unknown[];
  message?: unknown;
}

function registryOf({ registry }: KafkaAddress): string {
  if (registry !== undefined) return registry.replace(/\/?$/, "/");
  throw badOption("Avro messages need a schema registry. Add ?registry=http://host:8081 to the address.");
}

async function ask(
  address: KafkaAddress,
  path: string,
  body?: object,
  signal?: AbortSignal,
): Promise<Answer> {
  const url = new URL(path, registryOf(address));
  const headers = new Headers({ accept: MEDIA_TYPE, "content-type": MEDIA_TYPE });
  const account = credentialsOf("REGISTRY");
  const basic = account && Buffer.from(`${account.username}:${account.password}`).toString("base64");
  if (basic) headers.set("authorization", `Basic ${basic}`);
  const options = { method: body ? "POST" : "GET", headers, body: body && JSON.stringify(body), signal };
  const { status, text } = await withRetries(() => request(SERVICE, url, options), signal);
  const answer = jsonOrEmpty<Answer>(text);
  if (status === 200 && (body ? Number.isInteger(answer.id) : typeof answer.schema === "string"))
    return answer;
  const cause = typeof answer.message === "string" ? ` (${answer.message.slice(0, SHOWN_LENGTH)})` : "";
  const remedy = REMEDIES[status] ?? "Check the registry's URL.";
  throw new ServiceError(`${SERVICE} at ${url.host} answered HTTP ${status} to ${path}${cause}. ${remedy}`);
}

/** Gives the id of a schema as that of the topic's values or keys. Registering one again changes nothing. */
export async function registerSchema(
  address: KafkaAddress,
  schema: string,
  signal?: AbortSignal,
  part: "value" | "key" = "value",
): Promise<number> {
  return (await ask(address, `subjects/${address.topic}-${part}/versions`, { schema }, signal)).id as number;
}

export async function fetchSchema(address: KafkaAddress, id: number, signal?: AbortSignal): Promise<string> {
  const answer = await ask(address, `schemas/ids/${id}`, undefined, signal);
  const { schema, schemaType = "AVRO", references } = answer;
  if (schemaType === "AVRO" && !references?.length) return schema as string;
  const problem = schemaType === "AVRO" ? "refers to other schemas" : `is ${schemaType}`;
  throw unsupported(`Schema ${id} ${problem}. Only Avro schemas that stand alone can be read.`);
}
