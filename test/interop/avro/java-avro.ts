export const JAVA_AVRO = {
  source: "test/interop/avro/ReadAvro.java",
  dependencies: [
    "org.apache.avro:avro:1.12.0",
    "org.xerial.snappy:snappy-java:1.1.10.7",
    "com.github.luben:zstd-jni:1.5.6-6",
  ],
};
