import io.apicurio.registry.utils.converter.avro.AvroData;
import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.sql.DriverManager;
import java.util.*;
import java.util.concurrent.*;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * `Capture HOST PORT TABLE SNAPSHOT_ROWS MESSAGES` takes a snapshot with an embedded Debezium, runs the SQL on standard
 * input, and prints the Avro schemas of keys and values, and then each message's key and value in JSON, in JSON
 * with its schema, and in Avro.
 */
public class Capture {
  static final String USER = "lakeproof";
  static final AvroData AVRO = new AvroData(10);
  static final JsonConverter JSON = new JsonConverter();
  static final JsonConverter JSON_WITH_SCHEMA = new JsonConverter();

  public static void main(String[] args) throws Exception {
    String password = System.getenv("PGPASSWORD");
    JSON.configure(Map.of("schemas.enable", "false"), false);
    JSON_WITH_SCHEMA.configure(Map.of(), false);
    var settings = new Properties();
    settings.putAll(Map.of(
        "name", "capture",
        "connector.class", "io.debezium.connector.postgresql.PostgresConnector",
        "offset.storage", "org.apache.kafka.connect.storage.MemoryOffsetBackingStore",
        "plugin.name", "pgoutput",
        "topic.prefix", "lakeproof",
        "table.include.list", "public." + args[2]));
    settings.putAll(Map.of(
        "database.hostname", args[0],
        "database.port", args[1],
        "database.user", USER,
        "database.password", password,
        "database.dbname", "postgres"));
    var queue = new LinkedBlockingQueue<SourceRecord>();
    var engine = DebeziumEngine.create(Connect.class).using(settings).notifying(event -> queue.add(event.value())).build();
    var thread = new Thread(engine);
    thread.setDaemon(true);
    thread.start();
    try {
      for (int done = 0; done < Integer.parseInt(args[4]); done++) {
        if (done == Integer.parseInt(args[3])) {
          String url = "jdbc:postgresql://" + args[0] + ":" + args[1] + "/postgres";
          try (var connection = DriverManager.getConnection(url, USER, password)) {
            connection.createStatement().execute(new String(System.in.readAllBytes(), StandardCharsets.UTF_8));
          }
        }
        var message = Objects.requireNonNull(queue.poll(120, TimeUnit.SECONDS), "No message " + done);
        if (done == 0) System.out.println(AVRO.fromConnectSchema(message.keySchema()) + "\t" + AVRO.fromConnectSchema(message.valueSchema()));
        System.out.println(forms(message.keySchema(), message.key()) + "\t" + forms(message.valueSchema(), message.value()));
      }
    } finally {
      engine.close();
    }
  }

  static String forms(Schema schema, Object value) throws Exception {
    if (value == null) return "null\t\t";
    var datum = new ByteArrayOutputStream();
    var encoder = EncoderFactory.get().directBinaryEncoder(datum, null);
    new GenericDatumWriter<>(AVRO.fromConnectSchema(schema)).write(AVRO.fromConnectData(schema, value), encoder);
    return String.join("\t",
        new String(JSON.fromConnectData("", schema, value), StandardCharsets.UTF_8),
        new String(JSON_WITH_SCHEMA.fromConnectData("", schema, value), StandardCharsets.UTF_8),
        HexFormat.of().formatHex(datum.toByteArray()));
  }
}
