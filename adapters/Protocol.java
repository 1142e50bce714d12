import java.io.*;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.*;
import java.util.function.BiFunction;
import java.util.regex.*;
import java.util.stream.*;

/** What the Java adapters share. docs/test-reader-adapters.md describes the protocol. It needs no library. */
class Protocol {
  /** A value in a filter. `integer` is the stored number of an integer, a decimal, a date or a time. */
  record Literal(String type, String text, BigInteger integer, Double number, byte[] bytes) {
    Instant instant() {
      long perSecond = type.contains("(ms)") ? 1_000 : type.contains("(us)") ? 1_000_000 : 1_000_000_000;
      long ticks = integer.longValue();
      return Instant.ofEpochSecond(Math.floorDiv(ticks, perSecond), Math.floorMod(ticks, perSecond) * (1_000_000_000 / perSecond));
    }
  }

  /** `and`, `or` and `not` have operands. The others test a column. */
  record Filter(String op, List<Filter> operands, List<String> column, List<Literal> values) {
    Stream<String> topColumns() {
      return operands.isEmpty() ? Stream.of(column.get(0)) : operands.stream().flatMap(Filter::topColumns);
    }
  }

  record Request(String format, String path, List<String> columns, Filter filter) {
    boolean wants(String column) {
      return columns == null || columns.contains(column);
    }

    boolean needs(String column) {
      return wants(column) || (filter != null && filter.topColumns().anyMatch(column::equals));
    }
  }

  /** For a request that the reader has no way to put. */
  static class Unsupported extends RuntimeException {
    Unsupported(String what) {
      super(what);
    }
  }

  interface Reader {
    Map<String, Object> read(Request request) throws Exception;
  }

  static void serve(String name, String version, List<String> formats, Reader reader, String... supports) throws IOException {
    TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
    reply(Map.of("name", name, "version", String.valueOf(version), "formats", formats, "supports", List.of(supports)));
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = input.readLine()) != null; ) {
      var json = (Map<?, ?>) parse(TOKEN.matcher(line).results().map(MatchResult::group).toList().listIterator());
      var columns = json.get("columns") == null ? null : listOf(json.get("columns"), String.class).toList();
      var request = new Request((String) json.get("format"), (String) json.get("path"), columns, filterOf((Map<?, ?>) json.get("filter")));
      try {
        reply(reader.read(request));
      } catch (Unsupported reason) {
        reply(Map.of("unsupported", reason.getMessage()));
      } catch (Exception | LinkageError | AssertionError error) {
        Throwable cause = error;
        while (cause.getCause() != null) cause = cause.getCause();
        var trace = new StringWriter();
        error.printStackTrace(new PrintWriter(trace));
        // The first line is shown, and some messages start with a line break.
        reply(Map.of("error", cause.toString().replaceFirst(": \\s+", ": ") + "\n" + trace));
      }
    }
    System.exit(0);
  }

  /** A row or a struct, from the names of its fields and a way to get each value. */
  static Map<String, Object> struct(List<String> names, BiFunction<String, Integer, Object> valueOf) {
    var members = new LinkedHashMap<String, Object>();
    for (int index = 0; index < names.size(); index++) members.put(names.get(index), valueOf.apply(names.get(index), index));
    return members;
  }

  private static <Item> Stream<Item> listOf(Object list, Class<Item> kind) {
    return list == null ? Stream.empty() : ((List<?>) list).stream().map(kind::cast);
  }

  private static Filter filterOf(Map<?, ?> json) {
    if (json == null) return null;
    var operands = listOf(json.get("operands"), Map.class).map(Protocol::filterOf).toList();
    var values = listOf(json.get("values"), Map.class).map(Protocol::literalOf).toList();
    return new Filter((String) json.get("op"), operands, listOf(json.get("column"), String.class).toList(), values);
  }

  private static Literal literalOf(Map<?, ?> json) {
    return new Literal(
        (String) json.get("type"),
        (String) json.get("text"),
        json.get("integer") instanceof String digits ? new BigInteger(digits) : null,
        json.get("double") instanceof String digits ? Double.valueOf(digits) : null,
        json.get("hex") instanceof String digits ? HexFormat.of().parseHex(digits) : null);
  }

  // A request holds only objects, arrays, strings and null.
  private static final Pattern TOKEN = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|null|[\\[\\]{}]");
  private static final Pattern ESCAPE = Pattern.compile("\\\\u(....)|\\\\/|\\\\.");

  private static Object parse(ListIterator<String> tokens) {
    var token = tokens.next();
    if (token.equals("null")) return null;
    if (token.startsWith("\"")) return ESCAPE.matcher(token.substring(1, token.length() - 1)).replaceAll(Protocol::unescaped);
    var items = new ArrayList<Object>();
    while (!"]}".contains(tokens.next())) {
      tokens.previous();
      items.add(parse(tokens));
    }
    if (token.equals("[")) return items;
    var members = new HashMap<Object, Object>();
    for (int index = 0; index < items.size(); index += 2) members.put(items.get(index), items.get(index + 1));
    return members;
  }

  private static String unescaped(MatchResult escape) {
    if (escape.group(1) != null) return Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16)));
    return escape.group().equals("\\/") ? "/" : Matcher.quoteReplacement(escape.group().translateEscapes());
  }

  private static void reply(Map<String, Object> members) {
    System.out.println("\n@lakeproof " + json(members));
    System.out.flush();
  }

  private static String json(Object value) {
    if (value == null || value instanceof Boolean || value instanceof Long || value instanceof Integer) return String.valueOf(value);
    if (value instanceof Map<?, ?> map)
      return map.entrySet().stream().map(member -> json(member.getKey()) + ":" + json(member.getValue())).collect(Collectors.joining(",", "{", "}"));
    if (value instanceof List<?> list) return list.stream().map(Protocol::json).collect(Collectors.joining(",", "[", "]"));
    if (value instanceof byte[] bytes) return json(HexFormat.of().formatHex(bytes));
    if (value instanceof ByteBuffer buffer) {
      var bytes = new byte[buffer.remaining()];
      buffer.duplicate().get(bytes);
      return json(bytes);
    }
    var text = value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
    var quoted = new StringBuilder("\"");
    for (char unit : text.toCharArray()) {
      if (unit >= ' ' && unit <= '~' && unit != '"' && unit != '\\') quoted.append(unit);
      else quoted.append("\\u").append(HexFormat.of().toHexDigits(unit));
    }
    return quoted.append('"').toString();
  }
}
