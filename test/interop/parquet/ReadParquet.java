import com.google.gson.GsonBuilder;
import java.io.*;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.filter2.predicate.Operators;
import org.apache.parquet.format.*;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.brotli.dec.BrotliInputStream;

/** Reads the files named in a JSON list of requests, and writes what it finds beside each, as JSON. */
public class ReadParquet {
  record Pivot(int column, int row) {}
  record Request(String path, String report, List<Pivot> pivots) {}
  record Element(String name, Object repetition, Integer id, int children, Object physicalType, Integer length,
      String logicalType, Object convertedType, Integer precision, Integer scale) {}
  record Page(long offset, int byteLength, Object type, Object encoding, boolean hasChecksum) {}
  record PageBounds(Long nullCount, String min, String max) {}
  record PageLocation(long offset, int byteLength, long firstRow) {}
  record Chunk(Object codec, long valueCount, Long nullCount, String min, String max, Boolean isMinExact,
      Boolean isMaxExact, boolean areBoundsTrusted, Object encodings, List<Page> pages,
      List<PageLocation> offsetIndex, List<PageBounds> columnIndex, Object boundaryOrder) {}
  record Rows(List<Group> matched, long unpruned) {}
  record FilteredRead(String filter, String pruned, String scanned, long unprunedRows) {}

  static final Configuration HADOOP = new Configuration(false);

  /** parquet-java ships no Brotli, so Google's decoder stands in. */
  static class Codecs extends CodecFactory {
    Codecs() { super(HADOOP, 0); }

    @Override protected BytesDecompressor createDecompressor(CompressionCodecName codec) {
      if (codec != CompressionCodecName.BROTLI) return super.createDecompressor(codec);
      return new BytesDecompressor() {
        public BytesInput decompress(BytesInput bytes, int length) throws IOException {
          return BytesInput.from(new BrotliInputStream(bytes.toInputStream()).readAllBytes());
        }
        public void decompress(ByteBuffer input, int inputLength, ByteBuffer output, int length) {
          throw new UnsupportedOperationException("Only heap buffers are read");
        }
        public void release() {}
      };
    }
  }

  static ParquetFileReader open(String path, FilterCompat.Filter pruning) throws IOException {
    var options = ParquetReadOptions.builder(new PlainParquetConfiguration())
        .withCodecFactory(new Codecs()).usePageChecksumVerification(true).withRecordFilter(pruning);
    return ParquetFileReader.open(new LocalInputFile(Path.of(path)), options.build());
  }

  static Rows read(String path, MessageType schema, FilterCompat.Filter pruning, FilterCompat.Filter filter)
      throws IOException {
    try (var file = open(path, pruning)) {
      file.setRequestedSchema(schema);
      var columns = new ColumnIOFactory().getColumnIO(schema);
      var rows = new ArrayList<Group>();
      for (var pages = file.readNextFilteredRowGroup(); pages != null; pages = file.readNextFilteredRowGroup()) {
        var reader = columns.getRecordReader(pages, new GroupRecordConverter(schema), filter);
        for (long left = pages.getRowCount(); left > 0; left--) {
          Group row = reader.read();
          if (!reader.shouldSkipCurrentRecord()) rows.add(row);
        }
      }
      return new Rows(rows, file.getFilteredRecordCount());
    }
  }

  static String hex(byte[] bytes) {
    return bytes == null ? null : HexFormat.of().formatHex(bytes);
  }

  static ByteBuffer littleEndian(int length) {
    return ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Leaves are the hex of their plain encoding; lists, maps and structs are arrays. */
  static Object valueOf(Group parent, int field) {
    if (parent.getFieldRepetitionCount(field) == 0) return null;
    Type type = parent.getType().getType(field);
    if (type.isPrimitive()) {
      return hex(switch (type.asPrimitiveType().getPrimitiveTypeName()) {
        case BOOLEAN -> new byte[] {(byte) (parent.getBoolean(field, 0) ? 1 : 0)};
        case INT32 -> littleEndian(4).putInt(parent.getInteger(field, 0)).array();
        case INT64 -> littleEndian(8).putLong(parent.getLong(field, 0)).array();
        case FLOAT -> littleEndian(4).putFloat(parent.getFloat(field, 0)).array();
        case DOUBLE -> littleEndian(8).putDouble(parent.getDouble(field, 0)).array();
        case INT96 -> parent.getInt96(field, 0).getBytes();
        case BINARY, FIXED_LEN_BYTE_ARRAY -> parent.getBinary(field, 0).getBytes();
      });
    }
    Group group = parent.getGroup(field, 0);
    if (type.getLogicalTypeAnnotation() == null) return membersOf(group);
    boolean isList = type.getLogicalTypeAnnotation().equals(LogicalTypeAnnotation.listType());
    var entries = new ArrayList<Object>();
    for (int index = 0; index < group.getFieldRepetitionCount(0); index++) {
      entries.add(isList ? valueOf(group.getGroup(0, index), 0) : membersOf(group.getGroup(0, index)));
    }
    return entries;
  }

  static List<Object> membersOf(Group group) {
    var members = new ArrayList<Object>();
    for (int field = 0; field < group.getType().getFieldCount(); field++) members.add(valueOf(group, field));
    return members;
  }

  static <T extends Comparable<T>, C extends Operators.Column<T> & Operators.SupportsLtGt>
      List<FilterPredicate> comparisons(C column, T value) {
    return List.of(FilterApi.lt(column, value), FilterApi.eq(column, value), FilterApi.gt(column, value),
        FilterApi.eq(column, null));
  }

  static List<FilterPredicate> filtersAround(Group row, int field) {
    Type type = row.getType().getType(field);
    String name = type.getName();
    // The filter API takes a dot for a step into a group.
    if (name.contains(".")) return List.of();
    return switch (type.asPrimitiveType().getPrimitiveTypeName()) {
      case BOOLEAN -> List.of(FilterApi.eq(FilterApi.booleanColumn(name), row.getBoolean(field, 0)));
      case INT32 -> comparisons(FilterApi.intColumn(name), row.getInteger(field, 0));
      case INT64 -> comparisons(FilterApi.longColumn(name), row.getLong(field, 0));
      case FLOAT -> comparisons(FilterApi.floatColumn(name), row.getFloat(field, 0));
      case DOUBLE -> comparisons(FilterApi.doubleColumn(name), row.getDouble(field, 0));
      default -> comparisons(FilterApi.binaryColumn(name), row.getBinary(field, 0));
    };
  }

  static String summaryOf(Rows rows) {
    var values = rows.matched.stream().map(ReadParquet::membersOf).toList();
    return values.size() + " rows with hash " + values.hashCode();
  }

  /** Up to 1.18.2, other columns lose their place if the last row kept follows a gap (apache/parquet-java#3747). */
  static boolean endsOnLoneRow(String path, MessageType schema, FilterCompat.Filter pruning) throws IOException {
    try (var file = open(path, pruning)) {
      file.setRequestedSchema(schema);
      for (var pages = file.readNextFilteredRowGroup(); pages != null; pages = file.readNextFilteredRowGroup()) {
        var kept = new ArrayList<Long>();
        pages.getRowIndexes().ifPresent(rows -> rows.forEachRemaining((long row) -> kept.add(row)));
        if (kept.size() > 1 && kept.get(kept.size() - 1) > kept.get(kept.size() - 2) + 1) return true;
      }
      return false;
    }
  }

  static List<FilteredRead> filteredReads(Request request, MessageType schema, List<Group> rows) throws IOException {
    var reads = new ArrayList<FilteredRead>();
    for (Pivot pivot : request.pivots) {
      // The last column comes along, since skipping its pages takes a correct offset index.
      var fields = new LinkedHashSet<>(List.of(schema.getType(pivot.column), schema.getType(schema.getFieldCount() - 1)));
      var projection = new MessageType(schema.getName(), new ArrayList<>(fields));
      var alone = new MessageType(schema.getName(), schema.getType(pivot.column));
      for (var predicate : filtersAround(rows.get(pivot.row), pivot.column)) {
        var filter = FilterCompat.get(predicate);
        var safe = endsOnLoneRow(request.path, projection, filter) ? alone : projection;
        Rows pruned = read(request.path, safe, filter, filter);
        Rows scanned = read(request.path, safe, FilterCompat.NOOP, filter);
        reads.add(new FilteredRead(predicate.toString(), summaryOf(pruned), summaryOf(scanned), pruned.unpruned));
      }
    }
    return reads;
  }

  static String nameOf(LogicalType type) {
    if (type == null) return null;
    return switch (type.getSetField()) {
      case INTEGER -> "INT(" + type.getINTEGER().bitWidth + "," + type.getINTEGER().isSigned + ")";
      case DECIMAL -> "DECIMAL(" + type.getDECIMAL().precision + "," + type.getDECIMAL().scale + ")";
      case TIME -> "TIME(" + type.getTIME().unit.getSetField() + "," + type.getTIME().isAdjustedToUTC + ")";
      case TIMESTAMP -> "TIMESTAMP(" + type.getTIMESTAMP().unit.getSetField() + "," + type.getTIMESTAMP().isAdjustedToUTC + ")";
      default -> type.getSetField().name();
    };
  }

  static Element elementOf(SchemaElement raw) {
    return new Element(raw.name, raw.repetition_type, raw.isSetField_id() ? raw.field_id : null, raw.num_children,
        raw.type, raw.isSetType_length() ? raw.type_length : null, nameOf(raw.logicalType), raw.converted_type,
        raw.isSetPrecision() ? raw.precision : null, raw.isSetScale() ? raw.scale : null);
  }

  static InputStream from(byte[] file, long offset) {
    return new ByteArrayInputStream(file, (int) offset, file.length);
  }

  static List<Page> pagesOf(byte[] file, ColumnMetaData column) throws IOException {
    var pages = new ArrayList<Page>();
    long offset = column.isSetDictionary_page_offset() ? column.dictionary_page_offset : column.data_page_offset;
    long end = offset + column.total_compressed_size;
    long uncompressed = 0;
    while (offset < end) {
      var stream = from(file, offset);
      PageHeader header = Util.readPageHeader(stream);
      int headerLength = file.length - stream.available() - (int) offset;
      Encoding encoding = switch (header.type) {
        case DATA_PAGE -> header.data_page_header.encoding;
        case DATA_PAGE_V2 -> header.data_page_header_v2.encoding;
        default -> header.dictionary_page_header.encoding;
      };
      int length = headerLength + header.compressed_page_size;
      pages.add(new Page(offset, length, header.type, encoding, header.isSetCrc()));
      offset += length;
      uncompressed += headerLength + header.uncompressed_page_size;
    }
    if (offset != end || uncompressed != column.total_uncompressed_size) {
      throw new IOException("The pages of " + column.path_in_schema + " do not add up to its sizes");
    }
    return pages;
  }

  static List<PageBounds> boundsOf(ColumnIndex index) {
    var pages = new ArrayList<PageBounds>();
    for (int page = 0; page < index.null_pages.size(); page++) {
      boolean isEmpty = index.null_pages.get(page);
      pages.add(new PageBounds(index.isSetNull_counts() ? index.null_counts.get(page) : null,
          isEmpty ? null : hex(Binary.fromConstantByteBuffer(index.min_values.get(page)).getBytes()),
          isEmpty ? null : hex(Binary.fromConstantByteBuffer(index.max_values.get(page)).getBytes())));
    }
    return pages;
  }

  static Chunk chunkOf(byte[] file, ColumnChunk raw, boolean areBoundsTrusted) throws IOException {
    ColumnMetaData column = raw.meta_data;
    Statistics statistics = column.isSetStatistics() ? column.statistics : new Statistics();
    var locations = !raw.isSetOffset_index_offset() ? null
        : Util.readOffsetIndex(from(file, raw.offset_index_offset)).page_locations.stream()
            .map(page -> new PageLocation(page.offset, page.compressed_page_size, page.first_row_index)).toList();
    ColumnIndex index = raw.isSetColumn_index_offset() ? Util.readColumnIndex(from(file, raw.column_index_offset)) : null;
    return new Chunk(column.codec, column.num_values, statistics.isSetNull_count() ? statistics.null_count : null,
        hex(statistics.getMin_value()), hex(statistics.getMax_value()),
        statistics.isSetIs_min_value_exact() ? statistics.is_min_value_exact : null,
        statistics.isSetIs_max_value_exact() ? statistics.is_max_value_exact : null,
        areBoundsTrusted, column.encodings, pagesOf(file, column), locations,
        index == null ? null : boundsOf(index), index == null ? null : index.boundary_order);
  }

  static Object reportOn(Request request) throws IOException {
    byte[] bytes = Files.readAllBytes(Path.of(request.path));
    int footerEnd = bytes.length - 8;
    int footerLength = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(footerEnd);
    FileMetaData footer = Util.readFileMetaData(from(bytes, footerEnd - footerLength));
    try (var file = open(request.path, FilterCompat.NOOP)) {
      var rowGroups = new ArrayList<Object>();
      for (RowGroup raw : footer.row_groups) {
        var understood = file.getRowGroups().get(rowGroups.size()).getColumns();
        var chunks = new ArrayList<Chunk>();
        for (ColumnChunk chunk : raw.columns) {
          chunks.add(chunkOf(bytes, chunk, understood.get(chunks.size()).getStatistics().hasNonNullValue()));
        }
        rowGroups.add(Map.of("rowCount", raw.num_rows, "chunks", chunks));
      }
      MessageType schema = file.getFileMetaData().getSchema();
      List<Group> rows = read(request.path, schema, FilterCompat.NOOP, FilterCompat.NOOP).matched;
      return Map.of(
          "schema", footer.schema.stream().skip(1).map(ReadParquet::elementOf).toList(),
          "rowGroups", rowGroups,
          "rows", rows.stream().map(ReadParquet::membersOf).toList(),
          "filteredReads", filteredReads(request, schema, rows));
    }
  }

  public static void main(String[] arguments) throws IOException {
    var gson = new GsonBuilder().serializeNulls().create();
    for (Request request : gson.fromJson(new InputStreamReader(System.in), Request[].class)) {
      Object report;
      try {
        report = reportOn(request);
      } catch (Exception failure) {
        var trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        report = Map.of("error", trace.toString());
      }
      Files.writeString(Path.of(request.report), gson.toJson(report));
    }
  }
}
