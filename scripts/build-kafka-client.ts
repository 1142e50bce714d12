import { type BuildOptions, build, type Plugin } from "esbuild";

// The Kafka library is bundled, since two packages that it needs refuse to install on Node 20, where they run well.
// It gets a file of its own, which only a command that talks to Kafka loads.

/** Makes the other bundles load src/kafka/client.ts from that file. */
export const kafkaClientApart: Plugin = {
  name: "kafka-client-apart",
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/client\.ts$/ }, ({ resolveDir }) =>
      /src.kafka$/.test(resolveDir) ? { path: "#kafka-client", external: true } : undefined,
    );
  },
};

/** Leaves out the library's unused modules, some of which compile schemas or WebAssembly as they load. */
const dropUnused: Plugin = {
  name: "drop-unused",
  setup(bundler) {
    bundler.onResolve({ filter: /^(\.|@platformatic)/ }, async ({ path, resolveDir, kind, pluginData }) => {
      if (pluginData) return undefined;
      return { ...(await bundler.resolve(path, { resolveDir, kind, pluginData: true })), sideEffects: false };
    });
  },
};

export async function buildKafkaClient(options: BuildOptions): Promise<void> {
  await build({
    ...options,
    entryPoints: { "kafka-client": "src/kafka/client.ts" },
    // The package's main file reads its WebAssembly from a file beside it.
    alias: { "@platformatic/wasm-utils": "@platformatic/wasm-utils/bundled" },
    plugins: [dropUnused],
  });
}
