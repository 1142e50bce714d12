import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.*;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.*;

/** Prints what Java's Avro reads from each file, as the exact values of test/support/exact-values.ts. */
public class ReadAvro {
  static Object exactBytes(Schema schema, byte[] bytes) {
    // The library gives a logical type only if it is valid.
    String logical = schema.getLogicalType() == null ? "" : schema.getLogicalType().getName();
    if (logical.equals("decimal")) return new BigInteger(bytes).toString();
    if (!"duration".equals(schema.getProp("logicalType"))) return HexFormat.of().formatHex(bytes);
    ByteBuffer interval = ByteBuffer.wrap(Arrays.copyOf(bytes, 16)).order(ByteOrder.LITTLE_ENDIAN);
    return HexFormat.of().formatHex(interval.putLong(8, interval.getLong(8) * 1_000_000).array());
  }

  static Object exact(Schema schema, Object value) {
    if (value == null) return null;
    return switch (schema.getType()) {
      case UNION -> exact(schema.getTypes().get(GenericData.get().resolveUnion(schema, value)), value);
      case RECORD -> schema.getFields().stream()
          .map(field -> exact(field.schema(), ((GenericRecord) value).get(field.pos())))
          .toList();
      case ARRAY -> ((List<?>) value).stream().map(item -> exact(schema.getElementType(), item)).toList();
      case MAP -> ((Map<?, ?>) value).entrySet().stream()
          .map(entry -> Arrays.asList(entry.getKey().toString(), exact(schema.getValueType(), entry.getValue())))
          .toList();
      case FIXED -> exactBytes(schema, ((GenericFixed) value).bytes());
      case BYTES -> exactBytes(schema, Arrays.copyOf(((ByteBuffer) value).array(), ((ByteBuffer) value).limit()));
      case FLOAT, DOUBLE -> {
        double number = ((Number) value).doubleValue();
        yield Double.isNaN(number) ? "NaN" : HexFormat.of().toHexDigits(Double.doubleToLongBits(number));
      }
      case BOOLEAN -> value;
      default -> "uuid".equals(schema.getProp("logicalType")) ? value.toString().replace("-", "") : value.toString();
    };
  }

  public static void main(String[] paths) throws Exception {
    GenericData ordered = new GenericData() {
      @Override
      public Object newMap(Object old, int size) {
        return new LinkedHashMap<>();
      }
    };
    ordered.setFastReaderEnabled(false);
    List<Object> files = new ArrayList<>();
    for (String path : paths) {
      List<Object> rows = new ArrayList<>();
      try (var reader = new DataFileReader<>(new File(path), new GenericDatumReader<>(null, null, ordered))) {
        for (Object row : reader) rows.add(exact(reader.getSchema(), row));
      }
      files.add(rows);
    }
    System.out.println(new ObjectMapper().writeValueAsString(files));
  }
}
