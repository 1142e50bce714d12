import java.math.BigDecimal;
import java.time.*;
import java.util.*;
import java.util.stream.*;
import org.apache.spark.sql.*;
import org.apache.spark.sql.types.*;

/** Spark, in a local session that listens on loopback only. */
public class ReadSpark {
  static final Map<String, String> TYPE_NAMES = Map.of(
      "tinyint", "int8", "smallint", "int16", "int", "int32", "bigint", "int64", "timestamp", "timestamptz(us)", "timestamp_ntz", "timestamp(us)");
  static SparkSession spark;
  // Finding a file's schema is a job of its own, and many requests in a row are for one file.
  static String lastPath;
  static Dataset<Row> lastFile;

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
      case "is null" -> column.isNull();
      default -> column.isNotNull();
    };
  }

  static Map<String, Object> read(Protocol.Request request) {
    if (!request.path().equals(lastPath)) lastFile = spark.read().format(request.format()).load(request.path());
    lastPath = request.path();
    var frame = request.filter() == null ? lastFile : lastFile.where(condition(request.filter(), lastFile.schema()));
    if (request.columns() != null) frame = frame.select(request.columns().stream().map(name -> column(List.of(name))).toArray(Column[]::new));
    var fields = frame.schema().fields();
    var names = List.of(frame.columns());
    var rows = frame.collectAsList().stream().map(row -> Protocol.struct(names, (name, at) -> cell(row.get(at)))).toList();
    return Map.of("rows", rows, "types", Protocol.struct(names, (name, at) -> typeName(fields[at].dataType())));
  }

  public static void main(String[] args) throws Exception {
    spark = SparkSession.builder()
        .master("local[1]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.sql.datetime.java8API.enabled", true)
        // Compiling each query would take longer than running it on a few rows.
        .config("spark.sql.codegen.wholeStage", false)
        .config("spark.sql.codegen.factoryMode", "NO_CODEGEN")
        .getOrCreate();
    spark.sparkContext().setLogLevel("OFF");
    boolean hasAvro = ReadSpark.class.getResource("/org/apache/spark/sql/v2/avro/AvroDataSourceV2.class") != null;
    Protocol.serve("spark", spark.version(), hasAvro ? List.of("parquet", "orc", "avro") : List.of("parquet", "orc"), ReadSpark::read);
  }
}
