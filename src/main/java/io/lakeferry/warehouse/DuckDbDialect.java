package io.lakeferry.warehouse;

import io.lakeferry.failure.UsageFailure;
import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnChange;
import io.lakeferry.table.ColumnType;
import io.lakeferry.table.DuckDbWords;
import io.lakeferry.table.Lineage;
import io.lakeferry.table.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** DuckDB's SQL, and the parts of the INSERT that stands in for COPY INTO. */
final class DuckDbDialect extends Dialect {
    @Override
    public String identifier(String name) {
        return DuckDbWords.identifier(name);
    }

    @Override
    public String literal(String text) {
        return DuckDbWords.literal(text);
    }

    @Override
    String type(ColumnType type) {
        return DuckDbWords.type(type);
    }

    @Override
    String element(String literals, String position) {
        return "list_extract([" + literals + "], " + position + ")";
    }

    @Override
    String partName(Copy.Format format) {
        return "parse_filename(" + (format instanceof Copy.Parquet ? "_metadata" : "filename") + ")";
    }

    @Override
    List<String> recount(Transfer transfer) {
        String copy = Column.ROW.name();
        return List.of(
                "DELETE FROM " + name(transfer.table()) + " AS t USING " + name(transfer.scratch()) + " AS s WHERE s."
                        + copy + " = 0 AND " + sameRow(transfer.columns()),
                "INSERT INTO " + allRowsInto(transfer) + " WHERE " + copy + " > 0");
    }

    @Override
    String fill(TableName table) {
        return "INSERT INTO " + name(table);
    }

    @Override
    String eachNumber(String from, String to) {
        return "unnest(generate_series(" + from + ", " + to + "))";
    }

    @Override
    List<String> comparable(String value, ColumnType type) {
        if (type.equals(ColumnType.of(ColumnType.Kind.DOUBLE))) {
            // Spelling each number of a large table would take longer than all the rest.
            return List.of(value, "signbit(" + value + ")");
        }
        return List.of(
                comparesAsText(type) || type.kind() == ColumnType.Kind.STRING
                        ? "encode(" + cast(value, ColumnType.STRING) + ")"
                        : value);
    }

    @Override
    List<String> overwrite(Transfer transfer) {
        String delete = "DELETE FROM " + name(transfer.table())
                + (transfer.rule() instanceof Transfer.OverwriteFiles files
                        ? " WHERE " + Lineage.SOURCE_FILE.column().name() + " IN (" + literals(files.addresses()) + ")"
                        : "");
        return transfer.names().isEmpty() ? List.of(delete) : List.of(delete, "INSERT INTO " + allRowsInto(transfer));
    }

    String alter(TableName table, ColumnChange change) {
        return change.before() == null
                ? "ALTER TABLE " + name(table) + " ADD COLUMN " + definition(change.column())
                : widen(table, change.column());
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
        if (copy.format() instanceof Copy.Parquet) {
            return "parquet";
        }
        String format = copy.format() instanceof Copy.AsGiven given ? given.fileFormat() : "CSV";
        if (!List.of("CSV", "JSON", "PARQUET").contains(format)) {
            throw new UsageFailure(
                    "The embedded warehouse reads fileFormat CSV, JSON and PARQUET, not " + format + ".");
        }
        return format.toLowerCase(Locale.ROOT);
    }

    private String files(Copy copy, String folder) {
        return join(copy.parts(), ", ", part -> DuckDbWords.path(folder + part));
    }

    private String options(Copy copy) {
        if (copy.format() instanceof Copy.Staged staged) {
            return IntStream.range(0, staged.fields())
                            .mapToObj(index -> field(index) + ": 'VARCHAR'")
                            .collect(Collectors.joining(", ", "columns = {", "}"))
                    + ", " + DuckDbWords.STAGED_CSV;
        } else if (copy.format() instanceof Copy.Parquet) {
            // A file may have a column called filename.
            return "hive_partitioning = false, filename = '_metadata'";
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
