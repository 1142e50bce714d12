import { S3, type S3ClientConfig } from "@aws-sdk/client-s3";
import { PassingError, withRetries } from "../../net/retry.ts";
import { LakeproofError } from "../../schema/error.ts";
import { type Address, addressBelow, formatAddress } from "../address.ts";
import { CONNECT_MILLISECONDS, connectionCache, IDLE_MILLISECONDS } from "../remote.ts";

/** A bucket elsewhere is found from here by a redirect, and most other stores take any region. */
const FALLBACK_REGION = "us-east-1";
const PASSING_NAMES = /^(Timeout|RequestTimeout|SlowDown|Throttl|InternalError|ConditionalRequestConflict)/;
const PASSING_CODES = /^(ECONN|EPIPE|ETIMEDOUT|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|ERR_STREAM_PREMATURE)/;
const PASSING_STATUSES = [408, 429, 500, 502, 503, 504];
const CHECK_ACCESS = "Check the credentials, and what they may do in this bucket.";
const REMEDIES: Record<string, string> = {
  NoSuchBucket: "there is no such bucket. Create it, or check the name and the endpoint.",
  NoSuchKey: "there is no such file. Check the path.",
  NoSuchUpload: "its upload was aborted, perhaps by another run that wrote the same file. Try again.",
  CredentialsProviderError:
    "no AWS credentials were found. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE, or log in again.",
};

interface SdkError extends NodeJS.ErrnoException {
  $metadata?: { httpStatusCode?: number; clockSkewCorrected?: boolean };
}

export function statusOf(error: unknown): number | undefined {
  return (error as SdkError).$metadata?.httpStatusCode;
}

/** The SDK's error is left behind, since it may hold the signed request. */
function explain(action: string, error: SdkError): LakeproofError {
  if (error instanceof LakeproofError) return error;
  const { name, code = "", message, $metadata } = error;
  const status = statusOf(error);
  const start = `Cannot ${action}:`;
  if (Object.hasOwn(REMEDIES, name)) return new LakeproofError(`${start} ${REMEDIES[name]}`);
  const isCut = PASSING_CODES.test(code);
  const isPassing =
    isCut ||
    PASSING_NAMES.test(name) ||
    PASSING_STATUSES.includes(status ?? 0) ||
    $metadata?.clockSkewCorrected;
  const Kind = isPassing ? PassingError : LakeproofError;
  if (status === undefined || isCut) {
    return new Kind(
      `${start} S3 cannot be reached (${message || code}). Check the endpoint and the network.`,
    );
  }
  // The name says enough, and some stores repeat the credentials in the message.
  const answer = `S3 answered ${/^(Unknown|Error$|\d+$)/.test(name) ? "" : `${name}, `}HTTP ${status}.`;
  if (isPassing) return new Kind(`${start} ${answer} Try again later.`);
  return new Kind(
    `${start} ${answer} ${status === 403 ? CHECK_ACCESS : "Check the address and the AWS settings."}`,
  );
}

async function connect(): Promise<S3> {
  // The SDK's version is pinned, so its notice about later versions does not concern the user.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";
  const usual = new S3({}).config;
  const settings = {
    region: await usual.region().catch(() => FALLBACK_REGION),
    followRegionRedirects: true,
    // Stores with an endpoint of their own seldom have a host name for each bucket.
    forcePathStyle: Boolean(await usual.serviceConfiguredEndpoint?.()),
    // The signature covers each body's SHA-256 already, and many stores refuse the newer checksums.
    requestChecksumCalculation: "WHEN_REQUIRED",
    responseChecksumValidation: "WHEN_REQUIRED",
    expectContinueHeader: false,
    // Retries are made around whole requests, so that they cover the reading of a body.
    maxAttempts: 1,
    requestHandler: { connectionTimeout: CONNECT_MILLISECONDS, socketTimeout: IDLE_MILLISECONDS },
  } satisfies S3ClientConfig;
  return new S3(settings);
}

const cachedClient = connectionCache<Promise<S3>>(/^AWS_(?!SDK_JS)/);

export type Request<Result> = (
  client: S3,
  object: { Bucket: string; Key: string },
  options: { abortSignal?: AbortSignal },
) => Promise<Result>;

/** Requests about the objects below one address. */
export class Bucket {
  readonly root: Address;
  readonly signal: AbortSignal | undefined;
  readonly #client: Promise<S3>;

  constructor(root: Address, signal?: AbortSignal) {
    if (!/^[\w.-]+$/.test(root.authority)) {
      throw new LakeproofError(
        `${formatAddress(root)} does not start with a bucket's name. Write s3://BUCKET/PATH, and give any endpoint in AWS_ENDPOINT_URL.`,
      );
    }
    this.root = root;
    this.signal = signal;
    // A client remembers the region that it was redirected to.
    this.#client = cachedClient(root.authority, connect);
  }

  locate(path: string): string {
    return formatAddress(addressBelow(this.root, path));
  }

  keyOf(path: string): string {
    return addressBelow(this.root, path).path;
  }

  /** What the keys in a folder start with. */
  prefixOf(folder: string): string {
    const key = this.keyOf(folder);
    return key && `${key}/`;
  }

  /** Makes a request, again after passing faults. `verb` says in messages what it does to `path`. */
  send<Result>(verb: string, path: string, request: Request<Result>): Promise<Result> {
    const object = { Bucket: this.root.authority, Key: this.keyOf(path) };
    // Each request gets a signal of its own, so that no one signal has too many listeners.
    const abortSignal = this.signal && AbortSignal.any([this.signal]);
    return withRetries(async () => {
      try {
        return await request(await this.#client, object, { abortSignal });
      } catch (error) {
        abortSignal?.throwIfAborted();
        throw explain(`${verb} ${this.locate(path)}`, error as SdkError);
      }
    }, abortSignal);
  }
}

/** Gives undefined in place of a failure with this HTTP status. A missing bucket remains a failure. */
export async function unlessStatus<Result>(
  status: number,
  request: Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await request;
  } catch (error) {
    if (statusOf(error) === status && (error as Error).name !== "NoSuchBucket") return undefined;
    throw error;
  }
}
