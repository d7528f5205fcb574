package io.lakeferry.warehouse;

import io.lakeferry.failure.UsageFailure;
import io.lakeferry.table.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** DuckDB's SQL, and the parts of the INSERT that stands in for COPY INTO. */
final class DuckDbDialect extends Dialect {
    /** Above the longest record that the reader lets through. */
    private static final int LONGEST_RECORD = 64 << 20;

    @Override
    public String identifier(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    @Override
    public String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    @Override
    String type(ColumnType type) {
        return switch (type.kind()) {
            case STRING -> "VARCHAR";
            case TIMESTAMP -> "TIMESTAMPTZ";
            case TIMESTAMP_NTZ -> "TIMESTAMP";
            default -> type.name();
        };
    }

    static ColumnType parseType(String name) {
        return switch (name) {
            case "TIMESTAMP WITH TIME ZONE" -> ColumnType.TIMESTAMP;
            case "TIMESTAMP" -> ColumnType.of(ColumnType.Kind.TIMESTAMP_NTZ);
            default -> ColumnType.parse(name);
        };
    }

    @Override
    String element(String literals, String position) {
        return "list_extract([" + literals + "], " + position + ")";
    }

    @Override
    String partName() {
        return "parse_filename(filename)";
    }

    Map<String, Object> routeHeaders(Copy copy, String folder) {
        return Map.of(
                CopyRoute.TABLE, name(copy.table()),
                CopyRoute.BATCH_ID, copy.batchId(),
                CopyRoute.SELECT, selectList(copy),
                CopyRoute.FILE_FORMAT, fileFormat(copy),
                CopyRoute.FILES, files(copy, folder),
                CopyRoute.FORMAT_OPTIONS, options(copy));
    }

    /** The rows of the parts, as the route selects them. */
    String select(Copy copy, String folder) {
        return "SELECT " + selectList(copy) + " FROM read_" + fileFormat(copy) + "([" + files(copy, folder) + "], "
                + options(copy) + ")";
    }

    private static String fileFormat(Copy copy) {
        String format = copy.format() instanceof Copy.AsGiven given ? given.fileFormat() : "CSV";
        if (!List.of("CSV", "JSON", "PARQUET").contains(format)) {
            throw new UsageFailure(
                    "The embedded warehouse reads fileFormat CSV, JSON and PARQUET, not " + format + ".");
        }
        return format.toLowerCase(Locale.ROOT);
    }

    private String files(Copy copy, String folder) {
        // DuckDB takes each path for a glob.
        String plainFolder = folder.replaceAll("[\\[*?]", "[$0]");
        return join(copy.parts(), ", ", part -> literal(plainFolder + part));
    }

    private String options(Copy copy) {
        if (copy.format() instanceof Copy.Staged staged) {
            return IntStream.range(0, staged.fields())
                            .mapToObj(index -> field(index) + ": 'VARCHAR'")
                            .collect(Collectors.joining(", ", "columns = {", "}"))
                    + ", auto_detect = false, header = false, delim = ',', quote = '\"', escape = '\"',"
                    + " new_line = '\\n', allow_quoted_nulls = false, hive_partitioning = false,"
                    // One thread for each part: within a part DuckDB would have to guess where records start.
                    + " parallel = false, max_line_size = " + LONGEST_RECORD + ", buffer_size = " + LONGEST_RECORD;
        }
        Copy.AsGiven given = (Copy.AsGiven) copy.format();
        List<String> options = new ArrayList<>(List.of("hive_partitioning = false", "union_by_name = true"));
        if (!given.fileFormat().equals("PARQUET")) {
            // A sample would round the values that come after it.
            options.add("sample_size = -1");
        }
        if (given.fileFormat().equals("CSV")) {
            options.addAll(csvOptions(given.formatOptions()));
        }
        return String.join(", ", options);
    }

    private List<String> csvOptions(Map<String, String> given) {
        Map<String, String> options = new TreeMap<>(
                Map.of("header", "false", "all_varchar", "true", "delim", "','", "quote", "'\"'", "skip", "0"));
        given.forEach((key, value) -> {
            switch (key.toLowerCase(Locale.ROOT)) {
                case "header" -> options.put("header", String.valueOf(Boolean.parseBoolean(value)));
                case "inferschema" -> options.put("all_varchar", String.valueOf(!Boolean.parseBoolean(value)));
                case "sep", "delimiter" -> options.put("delim", literal(value));
                case "quote" -> options.put("quote", literal(value));
                case "escape" -> options.put("escape", literal(value));
                case "nullvalue" -> options.put("nullstr", "['', " + literal(value) + "]");
                case "multiline", "mode", "enforceschema", "mergeschema" -> {
                    // DuckDB always reads line ends in quotes, fails on a bad row, and unites columns by name.
                }
                default ->
                    throw new UsageFailure("The embedded warehouse has nothing like formatOptions." + key
                            + ". It knows header, inferSchema, sep, quote, escape, nullValue and multiLine.");
            }
        });
        return options.entrySet().stream()
                .map(option -> option.getKey() + " = " + option.getValue())
                .toList();
    }
}
