import java.nio.charset.StandardCharsets;
import java.time.*;
import java.util.*;
import java.util.stream.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.vector.*;
import org.apache.hadoop.hive.ql.io.sarg.*;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.orc.*;

/** ORC's Java library. Its search arguments only skip stripes and row groups, so the rows are a superset. */
public class ReadOrc {
  static final Configuration SETTINGS = new Configuration(false);

  static Object cell(ColumnVector vector, TypeDescription type, int place) {
    int row = vector.isRepeating ? 0 : place;
    if (!vector.noNulls && vector.isNull[row]) return null;
    var children = type.getChildren();
    if (vector instanceof StructColumnVector struct)
      return Protocol.struct(type.getFieldNames(), (name, field) -> cell(struct.fields[field], children.get(field), row));
    if (vector instanceof MultiValuedColumnVector many) {
      var places = IntStream.range((int) many.offsets[row], (int) (many.offsets[row] + many.lengths[row]));
      if (vector instanceof MapColumnVector map)
        return places.mapToObj(at -> Arrays.asList(cell(map.keys, children.get(0), at), cell(map.values, children.get(1), at))).toList();
      return places.mapToObj(at -> cell(((ListColumnVector) vector).child, children.get(0), at)).toList();
    }
    if (vector instanceof TimestampColumnVector times) return Instant.ofEpochSecond(Math.floorDiv(times.time[row], 1000), times.nanos[row]);
    if (vector instanceof DecimalColumnVector decimals) return decimals.vector[row].getHiveDecimal().bigDecimalValue();
    if (vector instanceof DoubleColumnVector doubles) return doubles.vector[row];
    if (vector instanceof LongColumnVector longs)
      return type.getCategory() == TypeDescription.Category.BOOLEAN ? (Object) (longs.vector[row] != 0) : longs.vector[row];
    var texts = (BytesColumnVector) vector;
    var bytes = texts.length[row] == 0 ? new byte[0] : Arrays.copyOfRange(texts.vector[row], texts.start[row], texts.start[row] + texts.length[row]);
    return type.getCategory() == TypeDescription.Category.BINARY ? bytes : new String(bytes, StandardCharsets.UTF_8);
  }

  static PredicateLeaf.Type leafType(TypeDescription type) {
    return switch (type.getCategory()) {
      case BOOLEAN -> PredicateLeaf.Type.BOOLEAN;
      case BYTE, SHORT, INT, LONG -> PredicateLeaf.Type.LONG;
      case FLOAT, DOUBLE -> PredicateLeaf.Type.FLOAT;
      case STRING -> PredicateLeaf.Type.STRING;
      case DATE -> PredicateLeaf.Type.DATE;
      case DECIMAL -> PredicateLeaf.Type.DECIMAL;
      case TIMESTAMP, TIMESTAMP_INSTANT -> PredicateLeaf.Type.TIMESTAMP;
      default -> throw new Protocol.Unsupported("filters on " + type);
    };
  }

  static Object value(Protocol.Literal literal, PredicateLeaf.Type type) {
    return switch (type) {
      case BOOLEAN -> Boolean.valueOf(literal.text());
      case LONG -> (Object) literal.integer().longValue();
      case FLOAT -> literal.number();
      case STRING -> literal.text();
      case DATE -> {
        // ORC takes the year, month and day of this class, whose calendar is Julian before 1582.
        var day = LocalDate.ofEpochDay(literal.integer().longValue());
        var date = java.sql.Date.valueOf(day);
        if (!date.toLocalDate().equals(day)) throw new Protocol.Unsupported("a day that java.sql.Date lacks");
        yield date;
      }
      case DECIMAL -> new HiveDecimalWritable(literal.text());
      case TIMESTAMP -> java.sql.Timestamp.from(literal.instant());
    };
  }

  static SearchArgument.Builder add(SearchArgument.Builder builder, Protocol.Filter filter, TypeDescription schema) {
    if (!filter.operands().isEmpty()) {
      var group = filter.op().equals("and") ? builder.startAnd() : filter.op().equals("or") ? builder.startOr() : builder.startNot();
      for (var operand : filter.operands()) add(group, operand, schema);
      return group.end();
    }
    var column = filter.column().stream().map(name -> "`" + name.replace("`", "``") + "`").collect(Collectors.joining("."));
    var type = leafType(schema.findSubtype(column));
    var values = filter.values().stream().map(literal -> value(literal, type)).toArray();
    return switch (filter.op()) {
      case "=" -> builder.equals(column, type, values[0]);
      case "<" -> builder.lessThan(column, type, values[0]);
      case "<=" -> builder.lessThanEquals(column, type, values[0]);
      case "!=" -> builder.startNot().equals(column, type, values[0]).end();
      case ">=" -> builder.startNot().lessThan(column, type, values[0]).end();
      case ">" -> builder.startNot().lessThanEquals(column, type, values[0]).end();
      case "in" -> builder.in(column, type, values);
      case "is null" -> builder.isNull(column, type);
      default -> builder.startNot().isNull(column, type).end();
    };
  }

  static Map<String, Object> read(Protocol.Request request) throws Exception {
    var settings = OrcFile.readerOptions(SETTINGS).useUTCTimestamp(true).convertToProlepticGregorian(true);
    try (var file = OrcFile.createReader(new Path(request.path()), settings)) {
      var schema = file.getSchema();
      var included = new boolean[schema.getMaximumId() + 1];
      included[0] = true;
      for (int field = 0; field < schema.getChildren().size(); field++) {
        var type = schema.getChildren().get(field);
        Arrays.fill(included, type.getId(), type.getMaximumId() + 1, request.needs(schema.getFieldNames().get(field)));
      }
      var options = file.options().include(included);
      if (request.filter() != null)
        options.searchArgument(add(SearchArgumentFactory.newBuilder(SETTINGS).startAnd(), request.filter(), schema).end().build(), new String[0]);
      var names = schema.getFieldNames().stream().filter(request::wants).toList();
      var rows = new ArrayList<Object>();
      try (var reader = file.rows(options)) {
        for (var batch = schema.createRowBatch(); reader.nextBatch(batch); ) {
          for (int place = 0; place < batch.size; place++) {
            var row = new LinkedHashMap<String, Object>();
            for (var name : names) {
              int field = schema.getFieldNames().indexOf(name);
              row.put(name, cell(batch.cols[field], schema.getChildren().get(field), place));
            }
            rows.add(row);
          }
        }
      }
      return Map.of("rows", rows, "superset", request.filter() != null);
    }
  }

  public static void main(String[] args) throws Exception {
    Protocol.serve("orc-java", OrcUtils.getOrcVersion(), List.of("orc"), ReadOrc::read);
  }
}
