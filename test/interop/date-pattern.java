import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.text.ParseException;
import java.text.SimpleDateFormat;
import java.util.Date;
import java.util.Locale;
import java.util.TimeZone;

/** Answers each line of "format" or "parse", a pattern and values, all between tabs, with a line of results. */
class DatePatterns {
  public static void main(String[] arguments) throws Exception {
    TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
    for (String line; (line = input.readLine()) != null; ) {
      try {
        System.out.println(answer(line.split("\t", -1)));
      } catch (IllegalArgumentException | ParseException refusal) {
        System.out.println("refused");
      }
    }
  }

  static String answer(String[] request) throws ParseException {
    SimpleDateFormat format = new SimpleDateFormat(request[1], Locale.ENGLISH);
    format.set2DigitYearStart(new Date(-631_152_000_000L)); // 1950
    String[] results = new String[request.length - 2];
    for (int index = 0; index < results.length; index++) {
      String value = request[index + 2];
      results[index] = request[0].equals("format")
          ? format.format(new Date(Long.parseLong(value)))
          : String.valueOf(format.parse(value).getTime());
    }
    return String.join("\t", results);
  }
}
