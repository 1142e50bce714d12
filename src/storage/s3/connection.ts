import { CONNECT_MILLISECONDS, IDLE_MILLISECONDS } from "../remote.ts";
import { S3, type S3ClientConfig } from "./sdk.ts";

/** A bucket elsewhere is found from here by a redirect, and most other stores take any region. */
const FALLBACK_REGION = "us-east-1";

/** Where the user's variables and profile send requests, if they say. */
export async function findService(): Promise<{ region?: string; endpoint?: string }> {
  // The SDK's version is pinned, so its notice about later versions does not concern the user.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";
  const usual = new S3({}).config;
  return {
    region: await usual.region().catch(() => undefined),
    endpoint: await usual.serviceConfiguredEndpoint?.(),
  };
}

export async function connect(): Promise<S3> {
  const { region, endpoint } = await findService();
  const settings = {
    region: region ?? FALLBACK_REGION,
    followRegionRedirects: true,
    // Stores with an endpoint of their own seldom have a host name for each bucket.
    forcePathStyle: Boolean(endpoint),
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
