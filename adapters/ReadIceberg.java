import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.*;
import java.util.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.*;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.*;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.iceberg.types.Types;

/** Iceberg's Java library, through its generic records. */
public class ReadIceberg {
  static final HadoopFileIO FILES = new HadoopFileIO(new Configuration(false));

  static Object cell(Object value) {
    if (value instanceof Record record)
      return Protocol.struct(record.struct().fields().stream().map(Types.NestedField::name).toList(), (name, at) -> cell(record.get(at)));
    if (value instanceof List<?> items) return items.stream().map(ReadIceberg::cell).toList();
    if (value instanceof Map<?, ?> map)
      return map.entrySet().stream().map(entry -> Arrays.asList(cell(entry.getKey()), cell(entry.getValue()))).toList();
    if (value instanceof LocalDate date) return date.toEpochDay();
    if (value instanceof LocalTime time) return time.toNanoOfDay() / 1000;
    if (value instanceof LocalDateTime time) return time.toInstant(ZoneOffset.UTC);
    if (value instanceof OffsetDateTime time) return time.toInstant();
    if (value != null && value.getClass().getName().contains("Variant")) throw new Protocol.Unsupported("variants");
    return value;
  }

  static Object value(Protocol.Literal literal) {
    var type = literal.type();
    if (type.startsWith("decimal")) return new BigDecimal(literal.text());
    // Iceberg takes a number for microseconds.
    if (type.endsWith("(ns)") || type.equals("uuid")) return literal.text();
    if (literal.integer() != null) return literal.integer().longValue();
    if (literal.bytes() != null) return ByteBuffer.wrap(literal.bytes());
    if (literal.number() == null) return type.equals("boolean") ? (Object) Boolean.valueOf(literal.text()) : literal.text();
    if (literal.number().isNaN()) throw new Protocol.Unsupported("NaN as a value");
    return type.equals("float") ? (Object) literal.number().floatValue() : literal.number();
  }

  static Expression expression(Protocol.Filter filter) {
    var operands = filter.operands().stream().map(ReadIceberg::expression).toList();
    var column = String.join(".", filter.column());
    var values = filter.values().stream().map(ReadIceberg::value).toList();
    return switch (filter.op()) {
      case "and" -> Expressions.and(operands.get(0), operands.get(1));
      case "or" -> Expressions.or(operands.get(0), operands.get(1));
      case "not" -> Expressions.not(operands.get(0));
      case "=" -> Expressions.equal(column, values.get(0));
      case "!=" -> Expressions.notEqual(column, values.get(0));
      case "<" -> Expressions.lessThan(column, values.get(0));
      case "<=" -> Expressions.lessThanOrEqual(column, values.get(0));
      case ">" -> Expressions.greaterThan(column, values.get(0));
      case ">=" -> Expressions.greaterThanOrEqual(column, values.get(0));
      case "in" -> Expressions.in(column, values);
      case "starts with" -> Expressions.startsWith(column, (String) values.get(0));
      case "is null" -> Expressions.isNull(column);
      default -> Expressions.notNull(column);
    };
  }

  static Map<String, Object> read(Protocol.Request request) throws Exception {
    var scan = IcebergGenerics.read(new BaseTable(new StaticTableOperations(request.path(), FILES), "input"));
    if (request.columns() != null) scan = scan.select(request.columns().toArray(String[]::new));
    if (request.filter() != null) scan = scan.where(expression(request.filter()));
    var rows = new ArrayList<Object>();
    try (var records = scan.build()) {
      for (var record : records) {
        var row = (Map<?, ?>) cell(record);
        row.keySet().removeIf(name -> !request.wants((String) name));
        rows.add(row);
      }
    }
    return Map.of("rows", rows);
  }

  public static void main(String[] args) throws Exception {
    // The pool that plans a scan is polled, with sleeps that are longer than the scan.
    System.setProperty("iceberg.scan.plan-in-worker-pool", "false");
    Protocol.serve("iceberg-java", IcebergBuild.version(), List.of("iceberg"), ReadIceberg::read, "starts with");
  }
}
