// The package keeps the declarations of its modules in a folder of their own.

declare module "@uwdata/flechette/src/constants.js" {
  export * from "@uwdata/flechette/dist/types/constants.js";
}
declare module "@uwdata/flechette/src/data-types.js" {
  export * from "@uwdata/flechette/dist/types/data-types.js";
}
declare module "@uwdata/flechette/src/encode/builder.js" {
  export * from "@uwdata/flechette/dist/types/encode/builder.js";
}
declare module "@uwdata/flechette/src/encode/footer.js" {
  export * from "@uwdata/flechette/dist/types/encode/footer.js";
}
declare module "@uwdata/flechette/src/encode/message.js" {
  export * from "@uwdata/flechette/dist/types/encode/message.js";
}
declare module "@uwdata/flechette/src/encode/record-batch.js" {
  export * from "@uwdata/flechette/dist/types/encode/record-batch.js";
}
declare module "@uwdata/flechette/src/encode/schema.js" {
  export * from "@uwdata/flechette/dist/types/encode/schema.js";
}
declare module "@uwdata/flechette/src/encode/sink.js" {
  export * from "@uwdata/flechette/dist/types/encode/sink.js";
}
