import java.time.Duration;
import java.util.*;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.*;
import org.apache.kafka.clients.consumer.*;
import org.apache.kafka.clients.producer.*;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.quota.*;
import org.apache.kafka.common.serialization.*;

/** Java's own clients: `Clients BROKER` and then `read TOPIC...`, `write`, `write-slow ROWS`, `compact TOPIC` or `limit BYTES`. */
public class Clients {
  static Map<String, Object> settings = new HashMap<>();

  public static void main(String[] args) throws Exception {
    settings.put("bootstrap.servers", args[0]);
    switch (args[1]) {
      case "read" -> read(Arrays.copyOfRange(args, 2, args.length));
      case "write-slow" -> writeSlow(Integer.parseInt(args[2]));
      case "compact" -> compact(args[2]);
      case "limit" -> limit(Double.parseDouble(args[2]));
      default -> write();
    }
  }

  /** A line for each message: topic, partition, the partition that Java gives its key, key and value. */
  static void read(String[] topics) {
    var lines = new StringBuilder();
    try (var consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      for (String topic : topics) {
        var partitions = consumer.partitionsFor(topic).stream().map(one -> new TopicPartition(topic, one.partition())).toList();
        consumer.assign(partitions);
        consumer.seekToBeginning(partitions);
        var ends = consumer.endOffsets(partitions);
        while (partitions.stream().anyMatch(one -> consumer.position(one) < ends.get(one))) {
          for (var message : consumer.poll(Duration.ofMillis(100))) {
            byte[] key = message.key();
            int expected = key == null ? -1 : BuiltInPartitioner.partitionForKey(key, partitions.size());
            lines.append(topic + " " + message.partition() + " " + expected + " " + hex(key) + " " + hex(message.value()) + "\n");
          }
        }
      }
    }
    System.out.print(lines);
  }

  static String hex(byte[] bytes) {
    return bytes == null ? "null" : HexFormat.of().formatHex(bytes);
  }

  static KafkaProducer<String, String> producer(String name, String value) {
    var own = new HashMap<>(settings);
    // With more requests in flight, a new topic can take the second batch and then refuse the first for good.
    own.putAll(Map.of(name, value, "batch.size", 200_000, "max.in.flight.requests.per.connection", 1));
    own.put("transaction.timeout.ms", 900_000);
    return new KafkaProducer<>(own, new StringSerializer(), new StringSerializer());
  }

  static void send(Producer<String, String> producer, String topic, int from, int to) throws Exception {
    var answers = new ArrayList<Future<RecordMetadata>>();
    for (int id = from; id < to; id++) {
      var message = new ProducerRecord<>(topic, "key " + id, "\n{\n  \"id\": " + id + ",\r\n  \"text\": \"é" + id + "\"\n}\n");
      message.headers().add("origin", new byte[] {1, 2, 3});
      answers.add(producer.send(message));
    }
    for (var answer : answers) answer.get();
  }

  /** Fills two topics, and waits until half of one is in tiered storage alone. */
  static void writeSlow(int rows) throws Exception {
    try (var admin = Admin.create(settings); var producer = producer("acks", "all")) {
      var tiering = Map.of("remote.storage.enable", "true", "segment.bytes", "1048576", "local.retention.ms", "1");
      admin.createTopics(List.of(
          new NewTopic("tiered", 1, (short) 1).configs(tiering),
          new NewTopic("local", 1, (short) 1))).all().get();
      for (String topic : List.of("tiered", "local")) send(producer, topic, 0, rows);
      var partition = new TopicPartition("tiered", 0);
      for (int waits = 0; waits < 600; waits++, Thread.sleep(200)) {
        var first = admin.listOffsets(Map.of(partition, OffsetSpec.earliestLocal())).partitionResult(partition).get();
        if (first.offset() > rows / 2) return;
      }
      throw new IllegalStateException("The segments have not moved to tiered storage.");
    }
  }

  /** Turns compaction on, and closes each partition's segment with a tombstone, since an open one is not compacted. */
  static void compact(String topic) throws Exception {
    try (var admin = Admin.create(settings); var producer = producer("acks", "all")) {
      var changes = Map.of("cleanup.policy", "compact", "segment.ms", "1", "min.cleanable.dirty.ratio", "0").entrySet().stream()
          .map(each -> new AlterConfigOp(new ConfigEntry(each.getKey(), each.getValue()), AlterConfigOp.OpType.SET)).toList();
      admin.incrementalAlterConfigs(Map.of(new ConfigResource(ConfigResource.Type.TOPIC, topic), changes)).all().get();
      // The broker takes the settings over a moment later.
      for (int round = 0; round < 10; round++, Thread.sleep(200)) {
        for (var each : producer.partitionsFor(topic)) producer.send(new ProducerRecord<>(topic, each.partition(), "none", null)).get();
      }
    }
  }

  /** Sets the bytes a second that lakeproof may fetch. */
  static void limit(double rate) throws Exception {
    try (var admin = Admin.create(settings)) {
      var client = new ClientQuotaEntity(Map.of(ClientQuotaEntity.CLIENT_ID, "lakeproof"));
      var change = new ClientQuotaAlteration.Op("consumer_byte_rate", rate);
      admin.alterClientQuotas(List.of(new ClientQuotaAlteration(client, List.of(change)))).all().get();
    }
  }

  static void write() throws Exception {
    try (var admin = Admin.create(settings)) {
      admin.createTopics(List.of(
          new NewTopic("empty", 2, (short) 1),
          new NewTopic("small", 1, (short) 1).configs(Map.of("max.message.bytes", "5000")),
          new NewTopic("compacted", 1, (short) 1).configs(Map.of("cleanup.policy", "compact")))).all().get();
    }
    for (String codec : List.of("none", "gzip", "snappy", "lz4", "zstd")) {
      try (var producer = producer("compression.type", codec)) {
        send(producer, "java-" + codec, 0, 10_000);
        producer.send(new ProducerRecord<>("java-" + codec, "tombstone", null));
      }
    }
    try (var producer = producer("transactional.id", "test")) {
      producer.initTransactions();
      for (int step = 0; step < 4; step++) {
        producer.beginTransaction();
        send(producer, "transactions", step * 100, step * 100 + 100);
        if (step % 2 == 0) producer.abortTransaction();
        else producer.commitTransaction();
      }
      // Begins only once the last transaction's markers are written.
      producer.beginTransaction();
      send(producer, "transactions", 400, 401);
      producer.abortTransaction();
    }
    try (var producer = producer("acks", "all"); var admin = Admin.create(settings)) {
      admin.createTopics(List.of(new NewTopic("unfinished", 1, (short) 1))).all().get();
      send(producer, "unfinished", 0, 10);
      admin.deleteRecords(Map.of(new TopicPartition("unfinished", 0), RecordsToDelete.beforeOffset(3))).all().get();
    }
    // Left unclosed, since closing would abort the transaction.
    var unfinished = producer("transactional.id", "unfinished");
    unfinished.initTransactions();
    unfinished.beginTransaction();
    send(unfinished, "unfinished", 10, 15);
    try (var producer = producer("acks", "all")) {
      for (String value : List.of("{\"id\":1}", "{\"id\":2}", "{\"id\":\"three\"}")) producer.send(new ProducerRecord<>("mistyped", 0, null, value));
    }
  }
}
