import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.File;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.pinot.common.datatable.DataTableFactory;
import org.apache.pinot.common.metrics.BrokerMetrics;
import org.apache.pinot.common.utils.request.RequestUtils;
import org.apache.pinot.core.plan.maker.InstancePlanMakerImplV2;
import org.apache.pinot.core.query.optimizer.QueryOptimizer;
import org.apache.pinot.core.query.reduce.BrokerReduceService;
import org.apache.pinot.core.query.request.context.utils.QueryContextConverterUtils;
import org.apache.pinot.core.transport.ServerRoutingInstance;
import org.apache.pinot.plugin.inputformat.json.JSONRecordReader;
import org.apache.pinot.plugin.inputformat.parquet.ParquetNativeRecordReader;
import org.apache.pinot.segment.local.indexsegment.immutable.ImmutableSegmentLoader;
import org.apache.pinot.segment.local.segment.creator.impl.SegmentIndexCreationDriverImpl;
import org.apache.pinot.segment.local.segment.index.loader.IndexLoadingConfig;
import org.apache.pinot.segment.local.utils.SchemaUtils;
import org.apache.pinot.segment.local.utils.TableConfigUtils;
import org.apache.pinot.segment.spi.SegmentContext;
import org.apache.pinot.segment.spi.creator.SegmentGeneratorConfig;
import org.apache.pinot.spi.config.table.TableConfig;
import org.apache.pinot.spi.config.table.TableType;
import org.apache.pinot.spi.data.Schema;
import org.apache.pinot.spi.data.readers.RecordReader;
import org.apache.pinot.spi.env.PinotConfiguration;
import org.apache.pinot.spi.query.QueryThreadContext;
import org.apache.pinot.spi.utils.JsonUtils;
import org.apache.pinot.sql.parsers.CalciteSqlCompiler;
import org.apache.pinot.sql.parsers.CalciteSqlParser;

/** Pinot's checks of configs, its segments and its query engine, for one table at a time and without a cluster. */
class PinotEngine {
  interface Handler {
    String answer(String body) throws Exception;
  }

  static final long TIMEOUT_MILLISECONDS = 300_000;
  static final ExecutorService THREADS = Executors.newFixedThreadPool(2);
  static final BrokerReduceService REDUCER = new BrokerReduceService(new PinotConfiguration());

  Schema schema;
  TableConfig config;
  SegmentContext segment;

  public static void main(String[] args) throws Exception {
    // Where this look-up fails, Pinot aims a socket at an outside address to learn its own.
    if (!InetAddress.getLocalHost().isLoopbackAddress()) throw new IllegalStateException("Not on loopback");
    PinotEngine engine = new PinotEngine();
    HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext("/define", exchange -> serve(exchange, engine::define));
    server.createContext("/ingest", exchange -> serve(exchange, engine::ingest));
    server.createContext("/query/sql", exchange -> serve(exchange, engine::query));
    server.start();
    System.out.println("ready " + server.getAddress().getPort());
  }

  static void serve(HttpExchange exchange, Handler handler) throws java.io.IOException {
    String answer;
    try {
      answer = handler.answer(new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
    } catch (Throwable error) {
      error.printStackTrace();
      String message = error + " " + error.getCause();
      answer = JsonUtils.objectToString(Map.of("exceptions", List.of(Map.of("message", message))));
    }
    exchange.sendResponseHeaders(200, 0);
    exchange.getResponseBody().write(answer.getBytes(StandardCharsets.UTF_8));
    exchange.close();
  }

  /** Takes what the paths of the two files start with. Answers with the keys that Pinot does not know. */
  String define(String stem) throws Exception {
    schema = Schema.fromFile(new File(stem + "_pinot_schema.json"));
    String text = Files.readString(new File(stem + "_pinot_table_config.json").toPath());
    var parsed = JsonUtils.stringToObjectAndUnrecognizedProperties(text, TableConfig.class);
    config = parsed.getLeft();
    SchemaUtils.validate(schema, true);
    TableConfigUtils.validateTableName(config);
    TableConfigUtils.validate(config, schema);
    return JsonUtils.objectToString(parsed.getRight());
  }

  String ingest(String path) throws Exception {
    RecordReader reader = path.endsWith(".parquet") ? new ParquetNativeRecordReader() : new JSONRecordReader();
    reader.init(new File(path), null, null);
    SegmentGeneratorConfig generation = new SegmentGeneratorConfig(config, schema);
    generation.setOutDir(Files.createTempDirectory("segment").toString());
    generation.setSegmentName("rows");
    SegmentIndexCreationDriverImpl driver = new SegmentIndexCreationDriverImpl();
    driver.init(generation, reader);
    driver.build();
    var loading = new IndexLoadingConfig(config, schema);
    segment = new SegmentContext(ImmutableSegmentLoader.load(driver.getOutputDirectory(), loading));
    return "{}";
  }

  String query(String body) throws Exception {
    var request = JsonUtils.stringToJsonNode(body);
    var query = CalciteSqlParser.compileToPinotQuery(RequestUtils.parseQuery(request.get("sql").asText(), request));
    new QueryOptimizer().optimize(query, schema);
    var context = QueryContextConverterUtils.getQueryContext(query);
    context.setEndTimeMs(System.currentTimeMillis() + TIMEOUT_MILLISECONDS);
    try (var scope = QueryThreadContext.openForSseTest()) {
      var plan = new InstancePlanMakerImplV2().makeInstancePlan(List.of(segment), context, THREADS);
      var table = DataTableFactory.getDataTable(plan.execute().toDataTable().toBytes());
      var tables = new HashMap<>(Map.of(new ServerRoutingInstance("localhost", 1, TableType.OFFLINE), table));
      var asked = CalciteSqlCompiler.convertToBrokerRequest(query);
      return REDUCER.reduceOnDataTable(asked, asked, tables, TIMEOUT_MILLISECONDS, BrokerMetrics.get()).toJsonString();
    }
  }
}
