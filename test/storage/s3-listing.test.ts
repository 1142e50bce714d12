import { afterEach, expect, test, vi } from "vitest";
import { openStorage } from "../../src/storage/open.ts";
import { withHttpStub } from "../support/servers/http-stub.ts";

const FIRST_PAGE = `<ListBucketResult><IsTruncated>true</IsTruncated><NextMarker>a</NextMarker>
  <Contents><Key>a</Key><Size>1</Size></Contents></ListBucketResult>`;

afterEach(() => vi.unstubAllEnvs());

test("a listing that cannot be continued does not pass for a whole one", () =>
  withHttpStub(
    () => ({ status: 200, body: FIRST_PAGE }),
    async (url) => {
      const env = {
        AWS_PROFILE: undefined,
        AWS_ENDPOINT_URL_S3: url,
        AWS_REGION: "us-east-1",
        AWS_ACCESS_KEY_ID: "key",
        AWS_SECRET_ACCESS_KEY: "secret",
        AWS_EC2_METADATA_DISABLED: "true",
      };
      for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
      await expect((await openStorage("s3://lake")).list("")).rejects.toThrow(/Cannot list all of/);
    },
  ));
