import java.math.BigDecimal;
import java.time.*;
import java.util.*;
import java.util.stream.*;
import org.apache.spark.TaskContext$;
import org.apache.spark.sql.*;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.types.*;

/** Spark, in a local session that listens on loopback only. */
public class ReadSpark {
  static final Map<String, String> TYPE_NAMES = Map.of(
      "tinyint", "int8", "smallint", "int16", "int", "int32", "bigint", "int64", "timestamp", "timestamptz(us)", "timestamp_ntz", "timestamp(us)",
      "void", "null");
  static final Map<String, String> SQL_SETTINGS = Map.of(
      "spark.sql.session.timeZone", "UTC",
      "spark.sql.datetime.java8API.enabled", "true",
      // Compiling each query would take longer than running it on a few rows.
      "spark.sql.codegen.wholeStage", "false",
      "spark.sql.codegen.factoryMode", "NO_CODEGEN");
  static final int MOST_OPEN_FILES = 500;
  // Finding a file's schema is a job of its own, and a file gets many requests.
  static final Map<String, Dataset<Row>> FILES = new LinkedHashMap<>(MOST_OPEN_FILES, 1, true) {
    @Override
    protected boolean removeEldestEntry(Map.Entry<String, Dataset<Row>> eldest) {
      return size() > MOST_OPEN_FILES;
    }
  };
  static SparkSession spark;

  static String typeName(DataType type) {
    if (type instanceof ArrayType list) return "list<" + typeName(list.elementType()) + ">";
    if (type instanceof MapType map) return "map<" + typeName(map.keyType()) + "," + typeName(map.valueType()) + ">";
    if (!(type instanceof StructType struct)) return TYPE_NAMES.getOrDefault(type.simpleString(), type.simpleString());
    return IntStream.range(0, struct.size()).mapToObj(at -> "f" + at + ":" + typeName(struct.fields()[at].dataType())).collect(Collectors.joining(",", "struct<", ">"));
  }

  static Object cell(Object value) {
    if (value instanceof Row row) return Protocol.struct(IntStream.range(0, row.size()).mapToObj(at -> "f" + at).toList(), (name, at) -> cell(row.get(at)));
    if (value instanceof scala.Tuple2<?, ?> entry) return Arrays.asList(cell(entry._1()), cell(entry._2()));
    if (value instanceof scala.collection.Iterable<?> items) {
      var cells = new ArrayList<Object>();
      for (var each = items.iterator(); each.hasNext(); ) cells.add(cell(each.next()));
      return cells;
    }
    if (value instanceof LocalDateTime time) return time.toInstant(ZoneOffset.UTC);
    return value instanceof LocalDate date ? (Object) date.toEpochDay() : value;
  }

  static Object value(Protocol.Literal literal, DataType type) {
    if (type instanceof DecimalType) return new BigDecimal(literal.text());
    if (type instanceof DateType) return LocalDate.ofEpochDay(literal.integer().longValue());
    if (type.simpleString().startsWith("timestamp")) return literal.instant();
    if (type instanceof StringType || type instanceof BooleanType) return literal.text();
    if (literal.integer() != null) return literal.integer().longValue();
    return literal.number() != null ? literal.number() : literal.bytes() != null ? literal.bytes() : literal.text();
  }

  static Column column(List<String> path) {
    return functions.col(path.stream().map(name -> "`" + name.replace("`", "``") + "`").collect(Collectors.joining(".")));
  }

  static Column condition(Protocol.Filter filter, StructType schema) {
    var operands = filter.operands().stream().map(operand -> condition(operand, schema)).toList();
    if (filter.op().equals("not")) return functions.not(operands.get(0));
    if (!operands.isEmpty()) return operands.stream().reduce(filter.op().equals("and") ? Column::and : Column::or).get();
    DataType type = schema;
    for (var name : filter.column()) type = ((StructType) type).apply(name).dataType();
    var values = new ArrayList<Column>();
    for (var literal : filter.values()) values.add(functions.lit(value(literal, type)).cast(type));
    var column = column(filter.column());
    return switch (filter.op()) {
      case "=" -> column.equalTo(values.get(0));
      case "!=" -> column.notEqual(values.get(0));
      case "<" -> column.lt(values.get(0));
      case "<=" -> column.leq(values.get(0));
      case ">" -> column.gt(values.get(0));
      case ">=" -> column.geq(values.get(0));
      case "in" -> column.isin(values.toArray());
      case "starts with" -> column.startsWith(values.get(0));
      case "is null" -> column.isNull();
      default -> column.isNotNull();
    };
  }

  /** Runs the plan's tasks in this thread, since scheduling a job takes several times as long as reading a small file. */
  static List<Row> collect(Dataset<Row> frame) {
    var tasks = frame.queryExecution().toRdd();
    var toRow = CatalystTypeConverters.createToScalaConverter(frame.schema());
    var blocks = spark.sparkContext().env().blockManager();
    var rows = new ArrayList<Row>();
    for (var partition : tasks.partitions()) {
      var context = TaskContext$.MODULE$.empty();
      context.getLocalProperties().putAll(SQL_SETTINGS);
      TaskContext$.MODULE$.setTaskContext(context);
      blocks.registerTask(context.taskAttemptId());
      try {
        for (var each = tasks.iterator(partition, context); each.hasNext(); ) rows.add((Row) toRow.apply(each.next()));
      } finally {
        context.markTaskCompleted(scala.Option.empty());
        blocks.releaseAllLocksForTask(context.taskAttemptId());
        TaskContext$.MODULE$.unset();
      }
    }
    return rows;
  }

  static Map<String, Object> read(Protocol.Request request) {
    var file = FILES.computeIfAbsent(request.path(), path -> spark.read().format(request.format()).load(path));
    var frame = request.filter() == null ? file : file.where(condition(request.filter(), file.schema()));
    if (request.columns() != null) frame = frame.select(request.columns().stream().map(name -> column(List.of(name))).toArray(Column[]::new));
    var fields = frame.schema().fields();
    var names = List.of(frame.columns());
    var rows = collect(frame).stream().map(row -> Protocol.struct(names, (name, at) -> cell(row.get(at)))).toList();
    return Map.of("rows", rows, "types", Protocol.struct(names, (name, at) -> typeName(fields[at].dataType())));
  }

  public static void main(String[] args) throws Exception {
    spark = SparkSession.builder()
        .master("local[1]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.broadcast.compress", false)
        .getOrCreate();
    SQL_SETTINGS.forEach(spark.conf()::set);
    spark.sparkContext().setLogLevel("OFF");
    // Each query copies, compresses and broadcasts Hadoop's thousand defaults, none of which a local file needs.
    spark.sparkContext().hadoopConfiguration().clear();
    boolean hasAvro = ReadSpark.class.getResource("/org/apache/spark/sql/v2/avro/AvroDataSourceV2.class") != null;
    Protocol.serve("spark", spark.version(), hasAvro ? List.of("parquet", "orc", "avro") : List.of("parquet", "orc"), ReadSpark::read, "starts with");
  }
}
