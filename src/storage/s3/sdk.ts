// All that is used of the AWS SDK. The build makes this a file of its own.

export { S3, type S3ClientConfig } from "@aws-sdk/client-s3";
