import java.time.Duration;
import java.util.*;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.*;
import org.apache.kafka.clients.consumer.*;
import org.apache.kafka.clients.producer.*;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.*;

/** Java's own clients: `Clients BROKER read TOPIC...` and `Clients BROKER write`. */
public class Clients {
  static Map<String, Object> settings = new HashMap<>();

  public static void main(String[] args) throws Exception {
    settings.put("bootstrap.servers", args[0]);
    if (args[1].equals("read")) read(Arrays.copyOfRange(args, 2, args.length));
    else write();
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
    try (var producer = producer("acks", "all")) {
      for (String value : List.of("{\"id\":1}", "{\"id\":2}", "{\"id\":\"three\"}")) producer.send(new ProducerRecord<>("mistyped", 0, null, value));
    }
  }
}
