import java.io.File;
import java.math.*;
import java.nio.ByteBuffer;
import java.util.*;
import org.apache.avro.*;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.*;

/** Avro's Java library. It has no filters. A projection is a reader's schema with fewer fields. */
public class ReadAvro {
  static Object cell(Object value, Schema schema) {
    if (value == null) return null;
    if (schema.isUnion()) return cell(value, schema.getTypes().get(GenericData.get().resolveUnion(schema, value)));
    if (value instanceof GenericRecord record) {
      var fields = schema.getFields();
      return Protocol.struct(fields.stream().map(Schema.Field::name).toList(), (name, at) -> cell(record.get(at), fields.get(at).schema()));
    }
    if (value instanceof Collection<?> items) return items.stream().map(item -> cell(item, schema.getElementType())).toList();
    if (value instanceof Map<?, ?> map)
      return map.entrySet().stream().map(entry -> Arrays.asList(entry.getKey(), cell(entry.getValue(), schema.getValueType()))).toList();
    var plain = value instanceof GenericFixed fixed ? ByteBuffer.wrap(fixed.bytes()) : value;
    if (!(schema.getLogicalType() instanceof LogicalTypes.Decimal decimal)) return plain;
    return new Conversions.DecimalConversion().fromBytes((ByteBuffer) plain, schema, decimal);
  }

  static Map<String, Object> read(Protocol.Request request) throws Exception {
    if (request.filter() != null) throw new Protocol.Unsupported("filters");
    var records = new GenericDatumReader<GenericRecord>();
    try (var file = new DataFileReader<>(new File(request.path()), records)) {
      var written = file.getSchema();
      var fields = written.getFields().stream().filter(field -> request.wants(field.name())).map(field -> new Schema.Field(field, field.schema()));
      var wanted = Schema.createRecord(written.getName(), null, written.getNamespace(), false, fields.toList());
      records.setExpected(wanted);
      var rows = new ArrayList<Object>();
      for (var record : file) rows.add(cell(record, wanted));
      return Map.of("rows", rows);
    }
  }

  public static void main(String[] args) throws Exception {
    Protocol.serve("avro-java", Schema.class.getPackage().getImplementationVersion(), List.of("avro"), ReadAvro::read);
  }
}
