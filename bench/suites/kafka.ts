import { join } from "node:path";
import { CLI, ROOT } from "../../test/support/paths.ts";
import { run } from "../../test/support/process.ts";
import { type KafkaServer, kafkaClassPath, startKafka } from "../../test/support/servers/kafka.ts";
import { memoryTarget } from "../contenders.ts";
import { type Case, type Contender, type Result, type Suite, type Target, THREADS } from "../suite.ts";

// One broker shares the machine's cores with the contender, and keeps its log on the RAM disk.

const SPEC = join(ROOT, "bench/workloads/people.json");
const TOPIC = "people";
const PARTITIONS = 4;
/** The rival makes fewer rows, which still take it longer. Its start-up is about 5% of that. */
const ROWS = { ours: 2_000_000, faker: 300_000, warmUp: 500_000 };
const RATE = 20_000;
const RATE_SECONDS = 10;

let kafka: KafkaServer;
let classPath: string;

function lakeproofCommand(flags: string[]): string[] {
  const output = `kafka://${kafka.broker}/${TOPIC}`;
  return [process.execPath, CLI, "-c", SPEC, "--threads", `${THREADS}`, "-o", output, ...flags];
}

/** Old segments are dropped at once, so that the log fits on the disk. */
async function startBroker({ input }: { input: string }): Promise<void> {
  const settings = {
    "log.segment.bytes": 32 << 20,
    "log.retention.bytes": 32 << 20,
    "log.retention.check.interval.ms": 500,
    "log.initial.task.delay.ms": 0,
    "log.segment.delete.delay.ms": 0,
  };
  classPath = await kafkaClassPath();
  kafka = await startKafka({ partitions: PARTITIONS, parent: input, fullSpeed: true, settings });
  const [program, ...args] = lakeproofCommand(["-n", `${ROWS.warmUp}`]);
  await run(program!, args);
}

function rowsTarget(ours: Result, rival: Result, rivalRows: number, atLeast: number): Target {
  const value = ROWS.ours / ours.seconds / (rivalRows / rival.seconds);
  return { name: `rows a second against ${rival.name}`, value, unit: "x", atLeast };
}

function speedCase(): Case {
  const ours: Contender = { name: "lakeproof", command: () => lakeproofCommand(["-n", `${ROWS.ours}`]) };
  const script = join(ROOT, "bench/rivals/with-kafkajs.js");
  const faker: Contender = {
    name: "faker + kafkajs",
    command: () => [process.execPath, script, `${ROWS.faker}`, `${THREADS}`, kafka.broker, TOPIC],
  };
  // It picks among a thousand finished messages, and so has no rows to make.
  const java: Contender = {
    name: "Kafka's ProducerPerformance",
    command: ({ input }) => [
      ...["java", "-cp", classPath, "org.apache.kafka.tools.ProducerPerformance", "--topic", TOPIC],
      ...[
        "--num-records",
        `${ROWS.ours}`,
        "--payload-file",
        join(input, "people.jsonl"),
        "--throughput",
        "-1",
      ],
      ...[
        "--producer-props",
        `bootstrap.servers=${kafka.broker}`,
        "acks=all",
        "batch.size=1000000",
        "linger.ms=10",
      ],
    ],
  };
  return {
    name: "messages",
    async prepare(context) {
      await run(process.execPath, [CLI, "-c", SPEC, "-n", "1000", "-f", "jsonl", "-o", context.input]);
      await startBroker(context);
    },
    finish: async () => kafka?.stop(),
    contenders: [ours, faker, java],
    targets: (resultOf) => [
      rowsTarget(resultOf(ours), resultOf(faker), ROWS.faker, 2),
      rowsTarget(resultOf(ours), resultOf(java), ROWS.ours, 1),
      memoryTarget(resultOf(ours), 300),
    ],
  };
}

/** The difference between two runs leaves out the time to start and to connect. */
function rateCase(): Case {
  const paced = (seconds: number): Contender => ({
    name: `${seconds} s at ${RATE} rows/s`,
    command: () => lakeproofCommand(["--rate", `${RATE}`, "-n", `${RATE * seconds}`]),
  });
  const [short, long] = [paced(1), paced(1 + RATE_SECONDS)];
  return {
    name: "rate",
    prepare: startBroker,
    finish: async () => kafka?.stop(),
    contenders: [short, long],
    targets(resultOf) {
      const share = RATE_SECONDS / (resultOf(long).seconds - resultOf(short).seconds);
      return [{ name: "error of the rate", value: Math.abs(share - 1) * 100, unit: "%", atMost: 2 }];
    },
  };
}

export const cases: Suite = [speedCase(), rateCase()];
