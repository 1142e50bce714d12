import java.math.*;
import java.nio.*;
import java.time.Instant;
import java.util.*;
import java.util.stream.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.*;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.*;
import org.apache.parquet.hadoop.*;
import org.apache.parquet.hadoop.api.ReadSupport;
import org.apache.parquet.hadoop.example.GroupReadSupport;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.*;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;

/** parquet-java, through its example records and its filters. */
public class ReadParquet {
  static final Configuration SETTINGS = new Configuration(false);
  // The default options would parse Hadoop's XML files for each request.
  static final ParquetReadOptions FOOTER_OPTIONS = HadoopReadOptions.builder(SETTINGS).build();
  static final long JULIAN_DAY_OF_1970 = 2_440_588;
  static final Map<String, String> PREDICATES = Map.of(
      "=", "eq", "!=", "notEq", "<", "lt", "<=", "ltEq", ">", "gt", ">=", "gtEq", "in", "in", "is null", "eq", "is not null", "notEq");

  static String annotationOf(Type type) {
    return String.valueOf(type.getLogicalTypeAnnotation());
  }

  static float halfFloat(int bits) {
    int exponent = (bits >> 10) & 31, fraction = bits & 1023;
    float size = exponent == 31 ? (fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN)
        : Math.scalb((float) (exponent == 0 ? fraction : fraction + 1024), Math.max(exponent, 1) - 25);
    return bits < 0 ? -size : size;
  }

  static Object leaf(Group parent, int field, int index, PrimitiveType type) {
    var annotation = annotationOf(type);
    boolean isUnsigned = annotation.startsWith("INTEGER") && annotation.contains("false");
    Object value = switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> parent.getBoolean(field, index);
      case INT32 -> isUnsigned ? Integer.toUnsignedLong(parent.getInteger(field, index)) : (long) parent.getInteger(field, index);
      case INT64 -> isUnsigned ? (Object) Long.toUnsignedString(parent.getLong(field, index)) : parent.getLong(field, index);
      case FLOAT -> (Object) parent.getFloat(field, index);
      case DOUBLE -> (Object) parent.getDouble(field, index);
      case INT96 -> {
        var bytes = parent.getInt96(field, index).toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
        long nanoseconds = bytes.getLong();
        yield Instant.ofEpochSecond((bytes.getInt() - JULIAN_DAY_OF_1970) * 86_400, nanoseconds);
      }
      default -> parent.getBinary(field, index);
    };
    if (type.getLogicalTypeAnnotation() instanceof DecimalLogicalTypeAnnotation decimal)
      return new BigDecimal(value instanceof Binary bytes ? new BigInteger(bytes.getBytes()) : BigInteger.valueOf((Long) value), decimal.getScale());
    if (!(value instanceof Binary bytes)) return value;
    if (annotation.equals("FLOAT16")) return halfFloat(bytes.toByteBuffer().order(ByteOrder.LITTLE_ENDIAN).getShort());
    return annotation.matches("STRING|ENUM|JSON") ? bytes.toStringUsingUTF8() : bytes.getBytes();
  }

  static Object item(Group parent, int field, int index) {
    var type = parent.getType().getType(field);
    if (type.isPrimitive()) return leaf(parent, field, index, type.asPrimitiveType());
    var group = parent.getGroup(field, index);
    if (!annotationOf(type).matches("LIST|MAP.*")) return struct(group);
    var repeated = group.getType().getType(0);
    var places = IntStream.range(0, group.getFieldRepetitionCount(0));
    if (annotationOf(type).startsWith("MAP"))
      return places.mapToObj(at -> Arrays.asList(member(group.getGroup(0, at), 0), member(group.getGroup(0, at), 1))).toList();
    // The backward-compatibility rules for lists in Parquet's LogicalTypes.md.
    boolean isElement = repeated.isPrimitive() || repeated.asGroupType().getFieldCount() > 1
        || repeated.asGroupType().getType(0).isRepetition(Type.Repetition.REPEATED)
        || List.of("array", type.getName() + "_tuple").contains(repeated.getName());
    return places.mapToObj(at -> isElement ? item(group, 0, at) : member(group.getGroup(0, at), 0)).toList();
  }

  static Object member(Group parent, int field) {
    var items = IntStream.range(0, parent.getFieldRepetitionCount(field)).mapToObj(index -> item(parent, field, index)).toList();
    return parent.getType().getType(field).isRepetition(Type.Repetition.REPEATED) ? items : items.isEmpty() ? null : items.get(0);
  }

  static Map<String, Object> struct(Group group) {
    return Protocol.struct(group.getType().getFields().stream().map(Type::getName).toList(), (name, field) -> member(group, field));
  }

  static Object stored(Protocol.Literal literal, PrimitiveType type) {
    return switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> Boolean.valueOf(literal.text());
      case INT32 -> (Object) literal.integer().intValue();
      case INT64 -> (Object) literal.integer().longValue();
      case FLOAT -> (Object) literal.number().floatValue();
      case DOUBLE -> literal.number();
      default -> {
        if (literal.number() != null) throw new Protocol.Unsupported("filters on float16");
        if (literal.integer() == null)
          yield literal.bytes() == null ? Binary.fromString(literal.text()) : Binary.fromConstantByteArray(literal.bytes());
        var digits = literal.integer().toByteArray();
        var bytes = new byte[Math.max(type.getTypeLength(), digits.length)];
        Arrays.fill(bytes, (byte) (literal.integer().signum() >> 1));
        System.arraycopy(digits, 0, bytes, bytes.length - digits.length, digits.length);
        yield Binary.fromConstantByteArray(bytes);
      }
    };
  }

  /** By name, since older releases lack some predicates. */
  static Object call(String name, Object... arguments) throws Exception {
    for (var method : FilterApi.class.getMethods()) if (method.getName().equals(name)) return method.invoke(null, arguments);
    throw new Protocol.Unsupported(name);
  }

  static Object predicate(Protocol.Filter filter, MessageType schema) throws Exception {
    var operands = new ArrayList<Object>();
    for (var operand : filter.operands()) operands.add(predicate(operand, schema));
    if (!operands.isEmpty()) return call(filter.op(), operands.toArray());
    var path = filter.column().toArray(String[]::new);
    if (filter.column().stream().anyMatch(name -> name.contains("."))) throw new Protocol.Unsupported("filters on a name with a dot");
    if (!schema.getType(path).isPrimitive() || schema.getMaxRepetitionLevel(path) > 0) throw new Protocol.Unsupported("filters on groups");
    var type = schema.getType(path).asPrimitiveType();
    if (type.getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.INT96) throw new Protocol.Unsupported("filters on INT96");
    if (type.getPrimitiveTypeName().javaType == Boolean.TYPE && filter.op().matches("[<>]=?")) throw new Protocol.Unsupported("the order of booleans");
    var column = call(type.getPrimitiveTypeName().javaType.getSimpleName().toLowerCase() + "Column", String.join(".", path));
    var values = filter.values().stream().map(literal -> stored(literal, type)).toList();
    return call(PREDICATES.get(filter.op()), column, filter.op().equals("in") ? new HashSet<>(values) : values.isEmpty() ? null : values.get(0));
  }

  static Map<String, Object> read(Protocol.Request request) throws Exception {
    var input = HadoopInputFile.fromPath(new Path(request.path()), SETTINGS);
    MessageType schema;
    try (var file = ParquetFileReader.open(input, FOOTER_OPTIONS)) {
      schema = file.getFileMetaData().getSchema();
    }
    // A filter takes a column that is not read for null.
    var needed = new MessageType(schema.getName(), schema.getFields().stream().filter(field -> request.needs(field.getName())).toList());
    var support = new GroupReadSupport() {
      @Override
      public ReadSupport.ReadContext init(org.apache.parquet.hadoop.api.InitContext context) {
        return new ReadSupport.ReadContext(needed);
      }
    };
    // The builder that takes a path parses Hadoop's defaults anew, which takes longer than the read.
    var builder = new ParquetReader.Builder<Group>(input) {
      @Override
      protected ReadSupport<Group> getReadSupport() {
        return support;
      }
    };
    if (request.filter() != null) builder.withFilter(FilterCompat.get((FilterPredicate) predicate(request.filter(), schema)));
    var rows = new ArrayList<Map<String, Object>>();
    try (var reader = builder.build()) {
      for (Group row; (row = reader.read()) != null; ) rows.add(struct(row));
    }
    for (var row : rows) row.keySet().removeIf(name -> !request.wants(name));
    return Map.of("rows", rows);
  }

  public static void main(String[] args) throws Exception {
    Protocol.serve("parquet-java", Version.VERSION_NUMBER, List.of("parquet"), ReadParquet::read);
  }
}
