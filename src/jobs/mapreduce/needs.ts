import { userInfo } from "node:os";

interface Needs {
  /** Those outside lakeproof's bundle. */
  packages: string[];
  environment: Record<string, string>;
}

const CODEC_PACKAGES = ["lz4-napi", "@toondepauw/node-zstd"];

/** A mapper gets the client and the credentials of the places that it writes to, and no others. */
const SERVICES = [
  {
    schemes: /^s3[an]?:/i,
    packages: ["@aws-sdk/client-s3"],
    // The others name files and addresses that only this machine has.
    variables: /^AWS_(?!PROFILE|CONTAINER_|ROLE_|.*_(FILE|BUNDLE)$)/,
  },
  {
    schemes: /^(s?web)?hdfs:/i,
    packages: ["fast-xml-parser"],
    variables: /^(LAKEPROOF_HDFS_|HADOOP_USER_NAME$)/,
  },
  { schemes: /^kafka:/i, packages: ["@node-rs/crc32"], variables: /^LAKEPROOF_(KAFKA|REGISTRY)_/ },
];

export function hadoopUser(): string {
  return process.env.HADOOP_USER_NAME || userInfo().username;
}

export function needsOf(places: string[]): Needs {
  const services = SERVICES.filter(({ schemes }) => places.some((place) => schemes.test(place)));
  // A container may run under YARN's own account.
  const variables = Object.entries({ ...process.env, HADOOP_USER_NAME: hadoopUser() });
  return {
    packages: [...CODEC_PACKAGES, ...services.flatMap(({ packages }) => packages)],
    environment: Object.fromEntries(
      variables.filter(([name]) => services.some((service) => service.variables.test(name))),
    ),
  };
}
