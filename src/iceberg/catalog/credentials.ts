import { request } from "../../net/http.ts";
import { withRetries } from "../../net/retry.ts";
import { LakeproofError } from "../../schema/error.ts";

const TOKEN = "LAKEPROOF_CATALOG_TOKEN";
const CLIENT_ID = "LAKEPROOF_CATALOG_CLIENT_ID";
const CLIENT_SECRET = "LAKEPROOF_CATALOG_CLIENT_SECRET";
const TOKEN_URL = "LAKEPROOF_CATALOG_TOKEN_URL";
const SCOPE = "LAKEPROOF_CATALOG_SCOPE";
const DEFAULT_SCOPE = "catalog";
/** The errors of RFC 6749, section 5.2. Nothing else of a refusal is shown, since it may quote the request. */
const OAUTH_ERROR = /\b(invalid_(request|client|grant|scope)|unauthorized_client|unsupported_grant_type)\b/;

export const CREDENTIALS_REMEDY = `Check ${TOKEN}, or ${CLIENT_ID} and ${CLIENT_SECRET}.`;

function variable(name: string): string | undefined {
  return process.env[name]?.trim() || undefined;
}

/** The text is not quoted in the message, since it may hold a secret. */
export function parseHttpUrl(label: string, text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new LakeproofError(`${label} must be an address that starts with https:// or http://.`);
}

function checkedToken(origin: string, token: unknown): string {
  if (typeof token === "string" && /^[!-~]+$/.test(token)) return token;
  throw new LakeproofError(`${origin} is not a bearer token, which is one word of ASCII without "Bearer".`);
}

/** What the environment gives to sign in to a catalog: a bearer token, OAuth2 client credentials, or nothing. */
export class Credentials {
  readonly #client: { url: URL; form: Record<string, string> } | undefined;
  readonly #secrets: string[];
  #token: string | undefined;

  constructor(catalogTokenUrl: URL) {
    const [token, id, secret, url, scope] = [TOKEN, CLIENT_ID, CLIENT_SECRET, TOKEN_URL, SCOPE].map(variable);
    this.#secrets = [token, secret].filter((text) => text !== undefined);
    this.#token = token && checkedToken(TOKEN, token);
    if (!(id || secret || url || scope)) return;
    if (token)
      throw new LakeproofError(`Both ${TOKEN} and OAuth2 client settings are set. Unset one or the other.`);
    if (!id || !secret)
      throw new LakeproofError(`OAuth2 needs both ${CLIENT_ID} and ${CLIENT_SECRET}. Set them.`);
    this.#client = {
      url: url ? parseHttpUrl(TOKEN_URL, url) : catalogTokenUrl,
      form: {
        grant_type: "client_credentials",
        client_id: id,
        client_secret: secret,
        scope: scope ?? DEFAULT_SCOPE,
      },
    };
  }

  async headers(signal?: AbortSignal): Promise<Record<string, string>> {
    this.#token ??= await this.#fetchToken(signal);
    return this.#token ? { authorization: `Bearer ${this.#token}` } : {};
  }

  /** Forgets a token that may have expired. Tells whether another can be had. */
  renew(): boolean {
    if (this.#client) this.#token = undefined;
    return this.#client !== undefined;
  }

  /** A server's words, fit for a message. */
  redact(text: string): string {
    return this.#secrets.reduce((rest, secret) => rest.replaceAll(secret, "[secret]"), text);
  }

  async #fetchToken(signal?: AbortSignal): Promise<string | undefined> {
    if (!this.#client) return undefined;
    const { url, form } = this.#client;
    // A redirect would carry the secret to another server.
    const options = { method: "POST", body: new URLSearchParams(form), redirect: "manual", signal } as const;
    const { status, text } = await withRetries(() => request("The OAuth2 server", url, options), signal);
    if (status !== 200) {
      const reason = OAUTH_ERROR.exec(text)?.[0] ?? `HTTP ${status}`;
      throw new LakeproofError(
        `The OAuth2 server at ${url.host} gives no token (${reason}). Check ${CLIENT_ID}, ${CLIENT_SECRET}, ${SCOPE} and ${TOKEN_URL}.`,
      );
    }
    const reply = await new Response(text).json().catch(() => undefined);
    const token = checkedToken(
      `The answer of ${url.host}`,
      (reply as { access_token?: unknown })?.access_token,
    );
    this.#secrets.push(token);
    return token;
  }
}
