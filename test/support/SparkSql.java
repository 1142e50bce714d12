import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Runs the statements of a JSON array, and prints the rows of each on the last line. One that
 * starts with the second argument may fail, and then gives its message.
 */
class SparkSql {
  public static void main(String[] args) throws Exception {
    ObjectMapper json = new ObjectMapper();
    List<List<String>> results = new ArrayList<>();
    try (SparkSession spark = SparkSession.builder().config("spark.log.level", "ERROR").getOrCreate()) {
      for (String statement : json.readValue(new File(args[0]), String[].class)) {
        try {
          Dataset<Row> rows = spark.sql(statement);
          results.add(rows.columns().length == 0 ? List.of() : rows.toJSON().collectAsList());
        } catch (Exception error) {
          if (!statement.startsWith(args[1])) throw new RuntimeException(statement, error);
          results.add(List.of(ExceptionUtils.getRootCauseMessage(error)));
        }
      }
    }
    System.out.println(json.writeValueAsString(results));
  }
}
