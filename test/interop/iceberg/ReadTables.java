import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.math.*;
import java.nio.ByteBuffer;
import java.time.*;
import java.util.*;
import java.util.stream.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.*;
import org.apache.iceberg.data.*;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.*;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.*;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.util.*;

/** Answers the requests of outside-engine.ts with Iceberg's own library, and audits the tables' manifests. */
public class ReadTables {
  static List<Record> rowsOf(IcebergGenerics.ScanBuilder scan) throws Exception {
    var rows = new ArrayList<Record>();
    try (var records = scan.build()) {
      records.forEach(rows::add);
    }
    rows.sort(Comparator.comparing(row -> ((Number) row.getField("id")).longValue()));
    return rows;
  }

  static List<Object> idsOf(IcebergGenerics.ScanBuilder scan) throws Exception {
    return rowsOf(scan).stream().map(row -> row.getField("id")).toList();
  }

  static String ticksOf(Type type, Instant instant) {
    var nanos = BigInteger.valueOf(instant.getEpochSecond()).multiply(BigInteger.TEN.pow(9)).add(BigInteger.valueOf(instant.getNano()));
    return (type.typeId() == Type.TypeID.TIMESTAMP ? nanos.divide(BigInteger.valueOf(1000)) : nanos).toString();
  }

  static Object exact(Type type, Object value) {
    if (value == null || value instanceof Boolean || value instanceof String) return value;
    if (value instanceof Record row) {
      return type.asStructType().fields().stream().map(field -> exact(field.type(), row.getField(field.name()))).toList();
    }
    if (value instanceof List<?> list) return list.stream().map(each -> exact(type.asListType().elementType(), each)).toList();
    if (value instanceof Map<?, ?> map) {
      var entry = type.asMapType();
      return map.entrySet().stream().map(each -> Arrays.asList(exact(entry.keyType(), each.getKey()), exact(entry.valueType(), each.getValue()))).toList();
    }
    if (value instanceof Float || value instanceof Double) {
      double number = ((Number) value).doubleValue();
      return Double.isNaN(number) ? "NaN" : HexFormat.of().toHexDigits(Double.doubleToLongBits(number));
    }
    if (value instanceof BigDecimal decimal) return decimal.unscaledValue().toString();
    if (value instanceof LocalDate date) return "" + date.toEpochDay();
    if (value instanceof LocalTime time) return "" + time.toNanoOfDay() / 1000;
    if (value instanceof LocalDateTime time) return ticksOf(type, time.toInstant(ZoneOffset.UTC));
    if (value instanceof OffsetDateTime time) return ticksOf(type, time.toInstant());
    if (value instanceof ByteBuffer bytes) return HexFormat.of().formatHex(ByteBuffers.toByteArray(bytes));
    if (value instanceof byte[] bytes) return HexFormat.of().formatHex(bytes);
    return value instanceof UUID ? value.toString().replace("-", "") : value.toString();
  }

  static Map<String, Object> contentsOf(Schema schema, List<Record> rows) {
    var fields = schema.columns();
    var columns = fields.stream().map(field -> rows.stream().map(row -> exact(field.type(), row.getField(field.name()))).toList());
    return Map.of("names", fields.stream().map(Types.NestedField::name).toList(), "columns", columns.toList());
  }

  /** As expressions and manifests hold a value. */
  static StructLike internal(Schema schema, Record row) {
    return new InternalRecordWrapper(schema.asStruct()).wrap(row);
  }

  static Expression filterOf(Schema schema, List<Record> rows, JsonNode filter) {
    var name = filter.get("column").asText();
    var field = schema.findField(name);
    Object value = schema.accessorForField(field.fieldId()).get(internal(schema, rows.get(filter.get("row").asInt())));
    // A bare long would be taken for microseconds.
    Literal<?> literal = field.type().typeId() == Type.TypeID.TIMESTAMP_NANO ? Expressions.nanos((Long) value) : Expressions.lit(value);
    return switch (filter.get("operator").asText()) {
      case "equal" -> Expressions.predicate(Expression.Operation.EQ, name, literal);
      case "less" -> Expressions.and(Expressions.notNull(name), Expressions.predicate(Expression.Operation.LT, name, literal));
      case "atLeast" -> Expressions.predicate(Expression.Operation.GT_EQ, name, literal);
      default -> Expressions.isNull(name);
    };
  }

  static PartitionKey partitionOf(PartitionSpec spec, Schema schema, Record row) {
    var key = new PartitionKey(spec, schema);
    key.partition(internal(schema, row));
    return key;
  }

  static void check(boolean holds, String subject, DataFile file) {
    if (!holds) throw new IllegalStateException("Wrong " + subject + " of " + file.location());
  }

  static void auditColumn(DataFile file, Type.PrimitiveType type, int id, List<Object> values) {
    check(file.valueCounts().get(id) == values.size(), "value count " + id, file);
    check(file.nullValueCounts().get(id) == Collections.frequency(values, null), "null count " + id, file);
    var present = values.stream().filter(Objects::nonNull).toList();
    var ordered = present.stream().filter(value -> !NaNUtil.isNaN(value)).toList();
    check(file.nanValueCounts().getOrDefault(id, 0L) == present.size() - ordered.size(), "NaN count " + id, file);
    boolean isUuid = type.typeId() == Type.TypeID.UUID;
    for (var side : Map.of(-1, file.lowerBounds(), 1, file.upperBounds()).entrySet()) {
      var bound = side.getValue().get(id);
      if (bound == null) continue;
      for (var value : ordered) {
        // The specification orders UUIDs as bytes.
        int order = isUuid
            ? Comparators.unsignedBytes().compare(bound, Conversions.toByteBuffer(type, value))
            : Comparators.forType(type).compare(Conversions.fromByteBuffer(type, bound), value);
        check(order * side.getKey() >= 0, "bound " + id, file);
      }
    }
  }

  /** Every row lies in the partition, within the bounds and under the counts that its file's entry states. */
  static void audit(Table table) throws Exception {
    boolean hasLineage = TableUtil.formatVersion(table) >= 3;
    var extra = hasLineage ? new Schema(MetadataColumns.FILE_PATH, MetadataColumns.ROW_ID) : new Schema(MetadataColumns.FILE_PATH);
    var schema = TypeUtil.join(table.schema(), extra);
    var rows = rowsOf(IcebergGenerics.read(table).project(schema));
    var byFile = rows.stream().collect(Collectors.groupingBy(row -> row.getField("_file").toString()));
    for (var task : table.newScan().includeColumnStats().planFiles()) {
      var file = task.file();
      var own = byFile.get(file.location());
      check(file.recordCount() == own.size(), "record count", file);
      check(file.fileSizeInBytes() == table.io().newInputFile(file.location()).getLength(), "size", file);
      var order = Comparators.forType(task.spec().partitionType());
      for (var row : own) check(order.compare(partitionOf(task.spec(), schema, row), file.partition()) == 0, "partition", file);
      for (int id : file.valueCounts().keySet()) {
        if (schema.findField(id) == null) continue;
        var accessor = schema.accessorForField(id);
        auditColumn(file, schema.findType(id).asPrimitiveType(), id, own.stream().map(row -> accessor.get(internal(schema, row))).toList());
      }
    }
    // Updates and deletes leave gaps.
    if (!hasLineage || !table.currentSnapshot().operation().equals("append")) return;
    var rowIds = rows.stream().map(row -> (Long) row.getField("_row_id")).sorted().toList();
    if (!rowIds.equals(LongStream.range(0, rows.size()).boxed().toList())) throw new IllegalStateException("Wrong row ids");
  }

  /** Each row's id, row id and last sequence number. */
  static List<List<Object>> lineageOf(Table table, Snapshot snapshot) throws Exception {
    var schema = MetadataColumns.schemaWithRowLineage(table.schemas().get(snapshot.schemaId()).select("id"));
    var rows = rowsOf(IcebergGenerics.read(table).useSnapshot(snapshot.snapshotId()).project(schema));
    return rows.stream().map(row -> Arrays.asList(row.get(0), row.get(1), row.get(2))).toList();
  }

  /** The files that a snapshot's manifests add and remove are those that its summary counts. */
  static void auditSummary(Table table, Snapshot snapshot) {
    var changes = Map.of(
        "added-data-files", snapshot.addedDataFiles(table.io()),
        "deleted-data-files", snapshot.removedDataFiles(table.io()),
        "added-delete-files", snapshot.addedDeleteFiles(table.io()),
        "removed-delete-files", snapshot.removedDeleteFiles(table.io()));
    changes.forEach((key, files) -> {
      long count = StreamSupport.stream(files.spliterator(), false).count();
      if (count != Long.parseLong(snapshot.summary().getOrDefault(key, "0"))) throw new IllegalStateException("Wrong " + key);
    });
  }

  static void append(Table table, Record row) throws Exception {
    var key = table.spec().isPartitioned() ? partitionOf(table.spec(), table.schema(), row) : null;
    var output = OutputFileFactory.builderFor(table, 0, 0).build().newOutputFile();
    var writer = new GenericFileWriterFactory.Builder(table).build().newDataWriter(output, table.spec(), key);
    try (writer) {
      writer.write(row);
    }
    table.newAppend().appendFile(writer.toDataFile()).commit();
  }

  static Map<String, Object> answer(JsonNode request) throws Exception {
    var table = new HadoopTables(new Configuration()).load(request.get("folder").asText());
    var snapshots = new ArrayList<Object>();
    for (var snapshot : table.snapshots()) {
      auditSummary(table, snapshot);
      var schema = table.schemas().get(snapshot.schemaId());
      snapshots.add(contentsOf(schema, rowsOf(IcebergGenerics.read(table).useSnapshot(snapshot.snapshotId()).project(schema))));
    }
    var rows = rowsOf(IcebergGenerics.read(table));
    var filtered = new ArrayList<Object>();
    for (var filter : request.get("filters")) {
      var scan = IcebergGenerics.read(table).select("id", filter.get("column").asText());
      filtered.add(idsOf(scan.where(filterOf(table.schema(), rows, filter))));
    }
    // The metrics of a data file count its deleted rows too.
    if (table.currentSnapshot().deleteManifests(table.io()).isEmpty()) audit(table);
    if (request.get("appends").asBoolean()) append(table, rows.get(0));
    var ids = idsOf(IcebergGenerics.read(table).select("id"));
    var lineage = new ArrayList<Object>();
    if (table.refs().containsKey("batch-0") && TableUtil.formatVersion(table) >= 3) {
      for (var snapshot : table.snapshots()) lineage.add(lineageOf(table, snapshot));
    }
    return Map.of("lineage", lineage, "snapshots", snapshots, "current", contentsOf(table.schema(), rows), "filtered", filtered, "idsAfterAppend", ids);
  }

  public static void main(String[] arguments) throws Exception {
    var answers = new ArrayList<Object>();
    for (var request : JsonUtil.mapper().readTree(new File(arguments[0]))) {
      try {
        answers.add(answer(request));
      } catch (RuntimeException error) {
        answers.add(Map.of("error", error + " at " + Arrays.toString(error.getStackTrace())));
      }
    }
    JsonUtil.mapper().writeValue(System.out, answers);
  }
}
