package io.lakeferry.warehouse;

import io.lakeferry.failure.Failure;
import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import io.lakeferry.table.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Databricks SQL, and the parts of a COPY INTO statement. */
final class DatabricksDialect extends Dialect {
    private static final Pattern CREDENTIAL = Pattern.compile(
            "(?is)^(.*)(\\sWITH\\s*\\(\\s*CREDENTIAL\\s*\\(\\s*AZURE_SAS_TOKEN\\s*=\\s*)'<SAS>'(\\s*\\)\\s*\\))");

    @Override
    public String identifier(String name) {
        return "`" + withoutVariable(name).replace("`", "``") + "`";
    }

    private static String withoutVariable(String name) {
        if (name.contains("${")) {
            throw new Failure("Databricks would replace the ${ in the name " + name + ". Rename it.");
        }
        return name;
    }

    /** A doubled quote would lose the quote, and <code>${</code> would be taken for a variable. */
    @Override
    public String literal(String text) {
        return "'"
                + text.replace("\\", "\\\\")
                        .replace("'", "\\'")
                        .replace("${", "$\\{")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + "'";
    }

    @Override
    String type(ColumnType type) {
        return withoutVariable(type.name());
    }

    @Override
    String element(String literals, String position) {
        return "element_at(array(" + literals + "), " + position + ")";
    }

    @Override
    String partName(Copy.Format format) {
        return "_metadata.file_name";
    }

    @Override
    List<String> recount(Transfer transfer) {
        String copy = "s." + Column.ROW.name();
        return List.of("MERGE INTO " + name(transfer.table()) + " AS t USING " + name(transfer.scratch()) + " AS s\nON "
                + copy + " = 0 AND " + sameRow(transfer.columns()) + "\nWHEN MATCHED THEN DELETE\nWHEN NOT MATCHED AND "
                + copy + " > 0 THEN " + insertFromSource(transfer.names()));
    }

    @Override
    String fill(TableName table) {
        return "INSERT OVERWRITE " + name(table);
    }

    @Override
    String eachNumber(String from, String to) {
        return "explode(sequence(" + from + ", " + to + "))";
    }

    @Override
    List<String> comparable(String value, ColumnType type) {
        if (type.shape() != ColumnType.Shape.SCALAR) {
            // JSON cuts times to milliseconds, and a cast does not tell NULL from the text "null".
            return List.of(
                    cast("to_json(" + value + ")", ColumnType.BINARY),
                    cast(cast(value, ColumnType.STRING), ColumnType.BINARY));
        }
        return List.of(
                comparesAsText(type)
                        ? cast(value, ColumnType.STRING)
                        : type.kind() == ColumnType.Kind.STRING ? cast(value, ColumnType.BINARY) : value);
    }

    @Override
    List<String> overwrite(Transfer transfer) {
        DeltaStatements delta = new DeltaStatements(this);
        return List.of(
                transfer.rule() instanceof Transfer.OverwriteFiles files
                        ? delta.overwriteFiles(transfer, files.addresses())
                        : delta.overwrite(transfer));
    }

    Map<String, Object> routeHeaders(Copy copy, String location) {
        Copy.AsGiven format = copy.format() instanceof Copy.AsGiven given ? given : stagedFormat(copy);
        Map<String, String> formatOptions = new LinkedHashMap<>(format.formatOptions());
        formatOptions.put("ignoreMissingFiles", "false");
        Map<String, String> copyOptions = new LinkedHashMap<>(format.copyOptions());
        copyOptions.put("force", "false");
        return Map.of(
                CopyRoute.TABLE, name(copy.table()),
                CopyRoute.BATCH_ID, copy.batchId(),
                CopyRoute.SELECT, selectList(copy),
                CopyRoute.LOCATION, literal(location),
                CopyRoute.FILE_FORMAT, format.fileFormat(),
                CopyRoute.FILES, literals(copy.parts()),
                CopyRoute.FORMAT_OPTIONS, options(formatOptions),
                CopyRoute.COPY_OPTIONS, options(copyOptions));
    }

    /** Whether the statement has the clause with the route's marker for the SAS. */
    boolean wantsSas(String sql) {
        return CREDENTIAL.matcher(sql).find();
    }

    /** Puts the SAS in the marker's place or, without one, takes the clause out. */
    String withSas(String sql, @Nullable String sas) {
        // Only the last match: an earlier one could be a column's name.
        Matcher clause = CREDENTIAL.matcher(sql);
        if (!clause.find()) {
            return sql;
        }
        String credential = sas == null ? "" : clause.group(2) + literal(sas) + clause.group(3);
        return (sas == null ? clause.group(1).stripTrailing() : clause.group(1))
                + credential
                + sql.substring(clause.end());
    }

    private static Copy.AsGiven stagedFormat(Copy copy) {
        Map<String, String> options = new LinkedHashMap<>();
        if (copy.format() instanceof Copy.Parquet) {
            // By default Databricks takes early dates for Julian ones, and moves them by some days.
            options.put("datetimeRebaseMode", "CORRECTED");
            options.put("int96RebaseMode", "CORRECTED");
            return new Copy.AsGiven("PARQUET", options, Map.of());
        }
        options.put("header", "false");
        options.put("escape", "\"");
        // Unless it is set, a NUL character after a doubled quote is dropped.
        options.put("charToEscapeQuoteEscaping", "\"");
        options.put("multiLine", "true");
        // Unless it is set, a CRLF inside quotes becomes LF.
        options.put("lineSep", "\n");
        // A marker that no value equals keeps "" as empty text; an unquoted empty field is NULL regardless.
        options.put("nullValue", "null-" + copy.batchId());
        options.put("mode", "FAILFAST");
        return new Copy.AsGiven("CSV", options, Map.of());
    }

    private String options(Map<String, String> options) {
        return join(
                List.copyOf(options.entrySet()),
                ", ",
                option -> literal(option.getKey()) + " = " + literal(option.getValue()));
    }
}
