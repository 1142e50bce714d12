import { writeFileSync } from "node:fs";
import { expect } from "vitest";
import { test } from "../cli/sandbox.ts";
import { withHttpStub } from "../support/servers/http-stub.ts";

// The SDK loads most of its credential providers late, and they must be in the built command too.

const FROM_PROCESS = JSON.stringify({ Version: 1, AccessKeyId: "wanted", SecretAccessKey: "hidden" });
const FROM_ROLE = `<AssumeRoleResponse><AssumeRoleResult><Credentials>
  <AccessKeyId>wanted</AccessKeyId><SecretAccessKey>hidden</SecretAccessKey><SessionToken>hidden</SessionToken>
</Credentials></AssumeRoleResult></AssumeRoleResponse>`;
const SOURCE = "[profile source]\naws_access_key_id = other\naws_secret_access_key = hidden";

test.for([
  ["keys", "aws_access_key_id = wanted\naws_secret_access_key = hidden"],
  ["a process", `credential_process = echo '${FROM_PROCESS}'`],
  ["a role", `role_arn = arn:aws:iam::123456789012:role/writer\nsource_profile = source\n${SOURCE}`],
])("a profile's credentials come from %s", ([, profile], { sandbox }) =>
  withHttpStub(
    ({ body }) => (body.includes("Action=AssumeRole") ? { status: 200, body: FROM_ROLE } : { status: 403 }),
    async (url, requests) => {
      writeFileSync(sandbox.path("config"), `[profile lake]\n${profile}\n`);
      const env = {
        AWS_PROFILE: "lake",
        AWS_CONFIG_FILE: sandbox.path("config"),
        AWS_SHARED_CREDENTIALS_FILE: sandbox.path("none"),
        AWS_REGION: "us-east-1",
        AWS_ENDPOINT_URL: url,
        AWS_ENDPOINT_URL_S3: url,
        AWS_ENDPOINT_URL_STS: url,
        AWS_EC2_METADATA_DISABLED: "true",
      };
      const { stderr } = await sandbox.start(["cat", "s3://lake/file.parquet"], { env }).ended;
      expect(stderr).toMatch(/HTTP 403. Check the credentials/);
      expect(stderr).not.toContain("hidden");
      expect(requests.at(-1).authorization).toContain("Credential=wanted/");
    },
  ),
);
