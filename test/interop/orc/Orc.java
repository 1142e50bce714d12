import com.google.gson.*;
import java.io.InputStreamReader;
import java.math.*;
import java.sql.Timestamp;
import java.time.*;
import java.util.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.exec.vector.*;
import org.apache.hadoop.hive.ql.io.sarg.*;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.orc.*;
import org.apache.orc.impl.*;

/**
 * Reports what Apache ORC reads in each job's file, as the exact values of test/support/exact-values.ts, with
 * timestamps in nanoseconds. It then writes the same rows again under each of the job's sets of options.
 */
public class Orc {
  record Job(String path, boolean valuesOnly, boolean withoutSeeks, Map<String, Map<String, String>> copies) {}

  /** A row's number and its values. */
  record Row(long number, List<Object> values) {}

  public static void main(String[] arguments) throws Exception {
    TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
    Gson gson = new GsonBuilder().serializeNulls().create();
    List<Object> reports = new ArrayList<>();
    for (Job job : gson.fromJson(new InputStreamReader(System.in), Job[].class)) {
      try {
        reports.add(report(job));
      } catch (Exception error) {
        reports.add(Map.of("error", error + ", caused by " + error.getCause()));
      }
    }
    System.out.println(gson.toJson(reports));
  }

  static Map<String, Object> report(Job job) throws Exception {
    var options = OrcFile.readerOptions(new Configuration(false)).useUTCTimestamp(true);
    Reader reader = OrcFile.createReader(new Path(job.path), options.convertToProlepticGregorian(true));
    List<Row> rows = read(reader, reader.rows(), Integer.MAX_VALUE);
    List<TypeDescription> types =
        Objects.requireNonNullElse(reader.getSchema().getChildren(), List.of(reader.getSchema()));
    List<Object> columns = new ArrayList<>();
    for (int column = 0; column < types.size(); column++) {
      int index = column;
      columns.add(rows.stream().map(row -> exact(types.get(index), row.values.get(index))).toList());
    }
    if (job.valuesOnly) return Map.of("columns", columns);
    for (var copy : job.copies.entrySet()) copy(reader, copy.getKey(), copy.getValue());
    List<String> faults = job.withoutSeeks ? new ArrayList<>() : seekEverywhere(reader, rows);
    long skipped = 0;
    for (int column = 0; column < types.size(); column++) skipped += search(reader, rows, column, faults);
    List<Object> described = new ArrayList<>();
    for (int id = 1; id <= reader.getSchema().getMaximumId(); id++) {
      TypeDescription type = reader.getSchema().findSubtype(id);
      Map<String, String> attributes = new TreeMap<>();
      for (String name : type.getAttributeNames()) attributes.put(name, type.getAttributeValue(name));
      described.add(Map.of("name", type.getChildren() == null
          ? type.toString() : type.getCategory().getName(), "attributes", attributes));
    }
    return Map.of("columns", columns, "types", described, "parts", parts(reader), "faults", faults,
        "skipped", skipped);
  }

  static List<Row> read(Reader reader, RecordReader records, int most) throws Exception {
    TypeDescription schema = reader.getSchema();
    VectorizedRowBatch batch = schema.createRowBatch(Math.min(most, 1024));
    List<Row> rows = new ArrayList<>();
    while (rows.size() < most) {
      // A batch ends where row groups are skipped, so its rows are consecutive.
      long first = records.getRowNumber();
      if (!records.nextBatch(batch)) break;
      for (int row = 0; row < batch.size; row++) {
        boolean isStruct = schema.getChildren() != null;
        rows.add(new Row(first + row, isStruct
            ? members(schema, batch.cols, row) : Arrays.asList(valueOf(schema, batch.cols[0], row))));
      }
    }
    return rows;
  }

  static List<Object> members(TypeDescription type, ColumnVector[] vectors, int row) {
    List<Object> values = new ArrayList<>();
    for (ColumnVector vector : vectors) values.add(valueOf(type.getChildren()
        .get(values.size()), vector, row));
    return values;
  }

  /** In the classes that search arguments take. */
  static Object valueOf(TypeDescription type, ColumnVector vector, int index) {
    int row = vector.isRepeating ? 0 : index;
    if (!vector.noNulls && vector.isNull[row]) return null;
    if (vector instanceof LongColumnVector longs) {
      if (type.getCategory() == TypeDescription.Category.BOOLEAN) return longs.vector[row] != 0;
      return vector instanceof DateColumnVector
          ? LocalDate.ofEpochDay(longs.vector[row]) : (Object) longs.vector[row];
    }
    if (vector instanceof DoubleColumnVector doubles) return doubles.vector[row];
    if (vector instanceof DecimalColumnVector decimals) return new HiveDecimalWritable(decimals.vector[row]);
    if (vector instanceof TimestampColumnVector times) return times.asScratchTimestamp(row).clone();
    if (vector instanceof StructColumnVector struct) return members(type, struct.fields, row);
    if (vector instanceof BytesColumnVector bytes) {
      byte[] value =
          bytes.length[row] == 0
              ? new byte[0] : Arrays.copyOfRange(bytes.vector[row], bytes.start[row],
                  bytes.start[row] + bytes.length[row]);
      return type.getCategory() == TypeDescription.Category.BINARY
          ? HexFormat.of().formatHex(value) : new String(value);
    }
    MultiValuedColumnVector lists = (MultiValuedColumnVector) vector;
    List<Object> entries = new ArrayList<>();
    for (int entry = (int) lists.offsets[row]; entries.size() < lists.lengths[row]; entry++) {
      entries.add(lists instanceof MapColumnVector map
          ? members(type, new ColumnVector[] {map.keys, map.values}, entry)
          : valueOf(type.getChildren().get(0), ((ListColumnVector) lists).child, entry));
    }
    return entries;
  }

  static Object exact(TypeDescription type, Object value) {
    if (value instanceof Long) return value.toString();
    if (value instanceof LocalDate date) return Long.toString(date.toEpochDay());
    if (value instanceof Double number)
        return number.isNaN() ? "NaN" : HexFormat.of().toHexDigits(Double.doubleToLongBits(number));
    if (value instanceof HiveDecimalWritable decimal) return exact(type, decimal.getHiveDecimal());
    if (value instanceof HiveDecimal decimal)
        return decimal.bigDecimalValue().setScale(type.getScale()).unscaledValue().toString();
    if (value instanceof Timestamp time) {
      return BigDecimal.valueOf(Math.floorDiv(time.getTime(), 1000), -9).add(new BigDecimal(time.getNanos()))
          .toPlainString();
    }
    if (!(value instanceof List<?> items)) return value;
    List<Object> converted = new ArrayList<>();
    List<TypeDescription> children = type.getChildren();
    for (Object item : items) {
      converted.add(switch (type.getCategory()) {
        case LIST -> exact(children.get(0), item);
        case MAP -> Arrays.asList(exact(children.get(0), ((List<?>) item)
            .get(0)), exact(children.get(1), ((List<?>) item).get(1)));
        default -> exact(children.get(converted.size()), item);
      });
    }
    return converted;
  }

  /** Backwards, so that each seek goes through the row index. */
  static List<String> seekEverywhere(Reader reader, List<Row> rows) throws Exception {
    List<String> faults = new ArrayList<>();
    RecordReader records = reader.rows();
    for (int row =
        rows.size() - 1; row >= 0;
            row -= Math.max(reader.getRowIndexStride() == 0 ? 97 : reader.getRowIndexStride() / 2, 1)) {
      // Without an index, a reader seeks only forwards.
      if (reader.getRowIndexStride() == 0) records = reader.rows();
      records.seekToRow(row);
      if (!read(reader, records, 1).get(0).equals(rows.get(row)))
          faults.add("A seek to row " + row + " reads other values.");
    }
    return faults;
  }

  /** Returns how many rows the search arguments let the reader skip. */
  @SuppressWarnings("unchecked")
  static long search(Reader reader, List<Row> rows, int column, List<String> faults) throws Exception {
    PredicateLeaf.Type type = switch (reader.getSchema().getChildren().get(column).getCategory()) {
      case BOOLEAN -> PredicateLeaf.Type.BOOLEAN;
      case BYTE, SHORT, INT, LONG -> PredicateLeaf.Type.LONG;
      case FLOAT, DOUBLE -> PredicateLeaf.Type.FLOAT;
      case DECIMAL -> PredicateLeaf.Type.DECIMAL;
      case DATE -> PredicateLeaf.Type.DATE;
      case TIMESTAMP, TIMESTAMP_INSTANT -> PredicateLeaf.Type.TIMESTAMP;
      case STRING -> PredicateLeaf.Type.STRING;
      default -> null;
    };
    // Java orders text as UTF-16 here, whoever wrote the file, which differs from ORC's order past U+FFFF.
    boolean hasSurrogates =
        rows.stream().anyMatch(row ->
            row.values.get(column) instanceof String text
                && text.codePoints().anyMatch(point -> point > 0xffff));
    if (type == null || hasSurrogates || rows.isEmpty()) return 0;
    String name = "`" + reader.getSchema().getFieldNames().get(column) + "`";
    long skipped = 0;
    for (int pivotRow : new int[] {0, rows.size() / 2, rows.size() - 1}) {
      Object pivot = rows.get(pivotRow).values.get(column);
      boolean isEquality = pivotRow != rows.size() / 2;
      SearchArgument.Builder builder = SearchArgumentFactory.newBuilder().startAnd();
      Object literal =
          pivot instanceof LocalDate date ? new java.sql.Date(date.toEpochDay() * 86_400_000) : pivot;
      if (pivot == null) builder.isNull(name, type);
      else if (isEquality) builder.equals(name, type, literal);
      else builder.lessThan(name, type, literal);
      Set<Row> found =
          new HashSet<>(read(reader, reader.rows(reader.options().searchArgument(builder.end()
              .build(), new String[0])), Integer.MAX_VALUE));
      skipped += rows.size() - found.size();
      for (Row row : rows) {
        Object value = row.values.get(column);
        boolean matches =
            pivot == null || isEquality
                ? Objects.equals(value, pivot) : value != null
                    && ((Comparable<Object>) value).compareTo(pivot) < 0;
        if (!found.remove(row) && matches)
            faults.add("A search of " + name + " for " + pivot + " loses row " + row.number + ".");
      }
      if (!found.isEmpty()) faults.add("A search of " + name + " for " + pivot + " reads other values.");
    }
    return skipped;
  }

  /** The statistics of the file, of each stripe and of each row group, with the rows that they cover. */
  static List<Object> parts(Reader reader) throws Exception {
    List<Object> parts = new ArrayList<>(List.of(part(reader, 0, reader.getStatistics())));
    long start = 0;
    for (int stripe = 0; stripe < reader.getStripes().size(); stripe++) {
      parts.add(part(reader, start, reader.getStripeStatistics().get(stripe).getColumnStatistics()));
      long count = reader.getStripes().get(stripe).getNumberOfRows();
      int stride = reader.getRowIndexStride();
      OrcProto.RowIndex[] indexes =
          stride == 0 ? null : ((RecordReaderImpl) reader.rows()).readRowIndex(stripe, null,
              new boolean[reader.getSchema().getMaximumId() + 1])
              .getRowGroupIndex();
      for (int group = 0; stride > 0 && (long) group * stride < count; group++) {
        ColumnStatistics[] statistics = new ColumnStatistics[indexes.length];
        for (int id = 0; id < indexes.length; id++) {
          statistics[id] =
              ColumnStatisticsImpl.deserialize(reader.getSchema().findSubtype(id), indexes[id].getEntry(group)
                  .getStatistics());
        }
        parts.add(part(reader, start + (long) group * stride, statistics));
      }
      start += count;
    }
    return parts;
  }

  static Object part(Reader reader, long start, ColumnStatistics[] statistics) {
    List<Object> columns = new ArrayList<>();
    for (int id = 1; id < statistics.length; id++) {
      TypeDescription type = reader.getSchema().findSubtype(id);
      long count = statistics[id].getNumberOfValues();
      List<Object> measures =
          Arrays.stream(count == 0
              ? new Object[0] : measures(statistics[id])).map(value -> exact(type, value)).toList();
      columns.add(Map.of("count", count, "hasNull", statistics[id].hasNull(), "measures", measures));
    }
    return Map.of("start", start, "count", statistics[0].getNumberOfValues(), "columns", columns);
  }

  static Object[] measures(ColumnStatistics statistics) {
    if (statistics instanceof BooleanColumnStatistics of) return new Object[] {of.getTrueCount()};
    if (statistics instanceof IntegerColumnStatistics of)
        return new Object[] {of.getMinimum(), of.getMaximum(), of.isSumDefined() ? of.getSum() : null};
    if (statistics instanceof DoubleColumnStatistics of)
        return new Object[] {of.getMinimum() + 0.0, of.getMaximum() + 0.0};
    if (statistics instanceof DecimalColumnStatistics of)
        return new Object[] {of.getMinimum(), of.getMaximum()};
    if (statistics instanceof DateColumnStatistics of)
        return new Object[] {of.getMinimumDayOfEpoch(), of.getMaximumDayOfEpoch()};
    if (statistics instanceof TimestampColumnStatistics of)
        return new Object[] {of.getMinimumUTC(), of.getMaximumUTC()};
    if (statistics instanceof StringColumnStatistics of)
        return new Object[] {of.getMinimum(), of.getMaximum(), of.getSum()};
    if (statistics instanceof BinaryColumnStatistics of) return new Object[] {of.getSum()};
    if (statistics instanceof CollectionColumnStatistics of)
        return new Object[] {of.getMinimumChildren(), of.getMaximumChildren(), of.getTotalChildren()};
    return new Object[0];
  }

  static void copy(Reader reader, String path, Map<String, String> settings) throws Exception {
    Configuration configuration = new Configuration(false);
    settings.forEach(configuration::set);
    var options = OrcFile.writerOptions(configuration).setSchema(reader.getSchema()).useUTCTimestamp(true);
    VectorizedRowBatch batch = reader.getSchema().createRowBatch();
    try (Writer writer =
        OrcFile.createWriter(new Path(path), options.setProlepticGregorian(true)); RecordReader records =
            reader.rows()) {
      while (records.nextBatch(batch)) writer.addRowBatch(batch);
    }
  }
}
