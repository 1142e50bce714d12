// upload-with-sdk.js FILE BUCKET KEY: the AWS SDK's own multipart upload, as its manual shows it.
import { createReadStream } from "node:fs";
import { S3Client } from "@aws-sdk/client-s3";
import { Upload } from "@aws-sdk/lib-storage";

const [file, Bucket, Key] = process.argv.slice(2);
const Body = createReadStream(file, { highWaterMark: 1 << 20 });
await new Upload({ client: new S3Client({}), params: { Bucket, Key, Body } }).done();
