import java.sql.Date;
import java.sql.Timestamp;
import java.util.TimeZone;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.vector.*;
import org.apache.orc.*;

/**
 * Writes the local times on standard input, and their dates, as Hive would in each zone among the arguments: through
 * java.sql's classes and so in the hybrid calendar. The files are FOLDER/0.orc and so on.
 */
public class WriteLocalTimes {
  public static void main(String[] arguments) throws Exception {
    String[] times = new String(System.in.readAllBytes()).split("\n");
    TypeDescription schema = TypeDescription.fromString("struct<time:timestamp,day:date>");
    for (int zone = 1; zone < arguments.length; zone++) {
      VectorizedRowBatch batch = schema.createRowBatch(times.length);
      for (String time : times) {
        TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
        ((LongColumnVector) batch.cols[1]).vector[batch.size] =
            Date.valueOf(time.substring(0, 10)).getTime() / 86_400_000;
        TimeZone.setDefault(TimeZone.getTimeZone(arguments[zone]));
        ((TimestampColumnVector) batch.cols[0]).set(batch.size++, Timestamp.valueOf(time));
      }
      Path path = new Path(arguments[0], (zone - 1) + ".orc");
      try (Writer writer =
          OrcFile.createWriter(path, OrcFile.writerOptions(new Configuration(false)).setSchema(schema))) {
        writer.addRowBatch(batch);
      }
    }
  }
}
