import static org.apache.iceberg.expressions.Expressions.*;
import static org.apache.iceberg.types.Types.NestedField.*;

import java.math.BigDecimal;
import java.time.*;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.*;
import org.apache.iceberg.data.*;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.*;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.expressions.*;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.*;
import org.apache.iceberg.util.JsonUtil;

/** Writes tables into a folder, and prints as JSON the rows that Iceberg itself reads at each of their snapshots. */
public class WriteTables {
  static final Schema SCHEMA =
      new Schema(
          required(1, "id", Types.IntegerType.get()),
          optional(2, "region", Types.StringType.get()),
          optional(3, "code", Types.StringType.get()),
          optional(4, "at", Types.TimestampType.withZone()),
          optional(5, "price", Types.DecimalType.of(9, 2)),
          optional(6, "uid", Types.UUIDType.get()),
          optional(7, "owner", Types.StructType.of(optional(8, "rank", Types.IntegerType.get()))));
  static final Map<String, Object> REPORT = new LinkedHashMap<>();
  static String folder;

  final Table table;
  final FileFormat format;

  WriteTables(String name, int version, FileFormat format, String metrics) {
    var properties =
        Map.of(
            "format-version", "" + version,
            "write.metadata.metrics.default", metrics,
            "write.parquet.row-group-size-bytes", "500000",
            "write.parquet.compression-codec", "uncompressed",
            "write.orc.stripe-size-bytes", "500000",
            "write.avro.compression-codec", "uncompressed",
            "write.metadata.compression-codec", version == 1 ? "gzip" : "none");
    this.table = new HadoopTables(new Configuration()).create(SCHEMA, PartitionSpec.unpartitioned(), properties, folder + "/" + name);
    this.format = format;
  }

  static Object value(Types.NestedField field, int id) {
    return switch (field.fieldId()) {
      case 1 -> field.type().equals(Types.LongType.get()) ? (Object) (long) id : (Object) id;
      case 2 -> id % 3 == 0 ? null : id % 3 == 1 ? "north" : "süd";
      case 3 -> id % 7 == 0 ? null : "c" + id % 5 + (id >= 1000 ? "x".repeat(100) + id : "");
      // Java's ORC files claim the Julian calendar for the year 1019, which Iceberg's values are not in.
      case 4 -> Instant.ofEpochSecond(id == 30 ? -30_000_000_000L : (id % 1000 - 20) * 400_000L, 123_456_000).atOffset(ZoneOffset.UTC);
      case 5 -> BigDecimal.valueOf(id % 1000 * 37 - 500, 2);
      case 6 -> new UUID(id * 0x9e3779b97f4a7c15L, id);
      case 7 -> id % 11 == 0 ? null : row(field.type().asStructType(), id);
      case 8 -> id % 13;
      default -> field.type().equals(Types.LongType.get()) ? (Object) (id * 2L) : "new " + id;
    };
  }

  static Record row(Types.StructType type, int id) {
    var row = GenericRecord.create(type);
    for (var field : type.fields()) row.setField(field.name(), value(field, id));
    return row;
  }

  PartitionKey partitionOf(int id) {
    var type = table.schema().asStruct();
    var key = new PartitionKey(table.spec(), table.schema());
    key.partition(new InternalRecordWrapper(type).wrap(row(type, id)));
    return key;
  }

  GenericFileWriterFactory.Builder writers() {
    return new GenericFileWriterFactory.Builder(table).dataFileFormat(format).deleteFileFormat(format);
  }

  OutputFileFactory files(FileFormat format) {
    return OutputFileFactory.builderFor(table, 0, 0).format(format).build();
  }

  EncryptedOutputFile newFile() {
    return files(format).newOutputFile();
  }

  /** A file for each partition. */
  List<DataFile> write(int from, int to) throws Exception {
    var written = new ArrayList<DataFile>();
    var groups = IntStream.range(from, to).boxed().collect(Collectors.groupingBy(this::partitionOf, LinkedHashMap::new, Collectors.toList()));
    for (var group : groups.entrySet()) {
      var writer = writers().build().newDataWriter(newFile(), table.spec(), group.getKey());
      try (writer) {
        for (int id : group.getValue()) writer.write(row(table.schema().asStruct(), id));
      }
      written.add(writer.toDataFile());
    }
    return written;
  }

  List<DataFile> append(int from, int to) throws Exception {
    var written = write(from, to);
    var append = table.newAppend();
    written.forEach(append::appendFile);
    append.commit();
    return written;
  }

  /** One delete file for data files of one partition. */
  DeleteFile positions(LongPredicate isDeleted, DataFile... targets) throws Exception {
    var writer = writers().build().newPositionDeleteWriter(newFile(), table.specs().get(targets[0].specId()), targets[0].partition());
    try (writer) {
      for (var target : Stream.of(targets).sorted(Comparator.comparing(DataFile::location)).toList()) {
        for (long at = 0; at < target.recordCount(); at++) {
          if (isDeleted.test(at)) writer.write(PositionDelete.<Record>create().set(target.location(), at));
        }
      }
    }
    return writer.toDeleteFile();
  }

  /** One Puffin file. */
  DeleteFile[] vectors(LongPredicate isDeleted, DataFile... targets) throws Exception {
    var writer = new BaseDVFileWriter(files(FileFormat.PUFFIN), path -> null);
    try (writer) {
      for (var target : targets) {
        for (long at = 0; at < target.recordCount(); at++) {
          if (isDeleted.test(at)) writer.delete(target.location(), at, table.specs().get(target.specId()), target.partition());
        }
      }
    }
    return writer.result().deleteFiles().toArray(DeleteFile[]::new);
  }

  /** Deletes the rows that are like these, in the partition of the first or else everywhere. */
  DeleteFile equalities(boolean isGlobal, List<String> columns, int... ids) throws Exception {
    var schema = table.schema().select(columns);
    var fieldIds = columns.stream().mapToInt(name -> schema.findField(name).fieldId()).toArray();
    var factory = writers().equalityFieldIds(fieldIds).equalityDeleteRowSchema(schema).build();
    var writer = factory.newEqualityDeleteWriter(newFile(), isGlobal ? table.specs().get(0) : table.spec(), isGlobal ? null : partitionOf(ids[0]));
    try (writer) {
      for (int id : ids) writer.write(row(schema.asStruct(), id));
    }
    return writer.toDeleteFile();
  }

  void commit(List<DataFile> rows, DeleteFile... deletes) {
    var delta = table.newRowDelta();
    rows.forEach(delta::addRows);
    Stream.of(deletes).forEach(delta::addDeletes);
    delta.commit();
  }

  static Object exact(Object value) {
    if (value instanceof Record row) return IntStream.range(0, row.size()).mapToObj(at -> exact(row.get(at))).toList();
    if (value instanceof BigDecimal decimal) return decimal.unscaledValue().toString();
    if (value instanceof OffsetDateTime time) return "" + org.apache.iceberg.util.DateTimeUtil.microsFromTimestamptz(time);
    if (value instanceof UUID) return value.toString().replace("-", "");
    return value == null ? null : value.toString();
  }

  void report() throws Exception {
    var snapshots = new LinkedHashMap<String, Object>();
    for (var snapshot : table.snapshots()) {
      var schema = table.schemas().get(snapshot.schemaId());
      var rows = new ArrayList<Object>();
      try (var scan = IcebergGenerics.read(table).useSnapshot(snapshot.snapshotId()).project(schema).build()) {
        // The reader appends the columns that deletes need.
        for (var row : scan) rows.add(((List<?>) exact(row)).subList(0, schema.columns().size()));
      }
      snapshots.put("" + snapshot.snapshotId(), rows);
    }
    REPORT.put(table.location().substring(folder.length() + 1), snapshots);
  }

  void writeOverwrites() throws Exception {
    var first = append(0, 20);
    table.updateSpec().addField("region").commit();
    append(20, 40);
    table.updateSpec().removeField("region").addField(bucket("id", 2)).commit();
    append(40, 60);
    table.newDelete().deleteFile(first.get(0)).commit();
    report();
  }

  void writeDeletes() throws Exception {
    var unpartitioned = append(0, 30);
    table.updateSpec().addField("region").commit();
    var second = append(30, 60);
    var third = append(60, 90);
    table.manageSnapshots().createTag("whole", table.currentSnapshot().snapshotId()).createBranch("side").commit();
    commit(List.of(), positions(at -> at % 4 == 1, second.get(0), third.get(0)), positions(at -> at == 2, unpartitioned.get(0)));
    commit(List.of(), equalities(false, List.of("code"), 31, 35));
    // An upsert: the new rows outlive the equality deletes of their own commit, but not its position deletes.
    var again = write(60, 66);
    commit(again, equalities(true, List.of("id"), 5, 60, 61, 62, 63), positions(at -> at == 0, again.get(1)));
    table.updateSchema().updateColumn("id", Types.LongType.get()).renameColumn("code", "label").commit();
    commit(List.of(), equalities(true, List.of("region", "price"), 9, 40), equalities(true, List.of("id"), 62, 88));
    commit(List.of(), equalities(true, List.of("owner.rank"), 7));
    table.updateProperties().set("format-version", "3").commit();
    if (format != FileFormat.ORC) {
      table.updateSchema()
          .addRequiredColumn("score", Types.LongType.get(), null, Literal.of(Long.MAX_VALUE - 1))
          .addColumn("owner", "status", Types.StringType.get(), null, Literal.of("active"))
          .commit();
      table.updateSchema().updateColumnDefault("score", Literal.of(7L)).commit();
    }
    var last = append(90, 120);
    commit(List.of(), vectors(at -> at % 4 == 1 || at == 4, second.get(0), last.get(0), last.get(2)));
    report();
    table.updateSchema().deleteColumn("label").commit();
    table.updateSchema().addColumn("label", Types.StringType.get()).commit();
  }

  /** A file of many splits, with all three kinds of Roaring's containers. The test knows which rows stay. */
  void writeLarge() throws Exception {
    var file = append(1000, 141_000).get(0);
    commit(List.of(), positions(at -> at % 1000 == 1, file));
    table.updateProperties().set("format-version", "3").commit();
    commit(List.of(), vectors(at -> at % 1000 == 1 || (at < 65_536 ? at % 3 == 0 : at >= 140_000 - 5000), file));
  }

  /** The same rows under one transform after another, each in a snapshot of its own. */
  void writeTransforms() throws Exception {
    List<Term> terms =
        List.of(ref("region"), ref("owner.rank"), bucket("id", 4), bucket("uid", 4), bucket("price", 4), truncate("id", 10),
            truncate("code", 2), truncate("price", 300), year("at"), month("at"), day("at"), hour("at"));
    for (var term : terms) {
      var update = table.updateSpec().addField(term);
      table.spec().fields().forEach(field -> update.removeField(field.name()));
      update.commit();
      var overwrite = table.newOverwrite().overwriteByRowFilter(alwaysTrue());
      write(9, 24).forEach(overwrite::addFile);
      overwrite.commit();
    }
  }

  public static void main(String[] args) throws Exception {
    folder = args[0];
    new WriteTables("v1", 1, FileFormat.PARQUET, "full").writeOverwrites();
    for (var format : List.of(FileFormat.PARQUET, FileFormat.AVRO, FileFormat.ORC)) {
      var name = format.name().toLowerCase(Locale.ROOT);
      new WriteTables("deletes-" + name, 2, format, "truncate(2)").writeDeletes();
      new WriteTables("large-" + name, 2, format, "full").writeLarge();
    }
    new WriteTables("transforms", 2, FileFormat.AVRO, "none").writeTransforms();
    System.out.println(JsonUtil.mapper().writeValueAsString(REPORT));
  }
}
