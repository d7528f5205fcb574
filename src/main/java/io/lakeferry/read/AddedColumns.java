package io.lakeferry.read;

import io.lakeferry.failure.UsageFailure;
import io.lakeferry.read.format.Row;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The columns that are filled from constants and from parts of a file's name. */
public final class AddedColumns {
    private static final Pattern PART = Pattern.compile("\\{(" + NamePattern.PART_NAME + ")(:[^{}\"]+)?}");

    static final AddedColumns NONE = new AddedColumns(Map.of(), null);

    private final Map<String, String> templates;
    private final @Nullable NamePattern pattern;

    /** Throws UsageFailure. */
    AddedColumns(Map<String, String> templates, @Nullable NamePattern pattern) {
        this.templates = new TreeMap<>(templates);
        this.pattern = pattern;
        if (pattern != null && templates.isEmpty()) {
            throw new UsageFailure(
                    "namePattern has an effect only with addColumns, as in addColumns.business_date={date}.");
        }
        Set<String> seen = new HashSet<>();
        this.templates.forEach((column, template) -> {
            // A route's parameter can have no other name.
            if (!column.matches("\\w{1,255}") || Naming.isReserved(column) || !seen.add(Names.loose(column))) {
                throw new UsageFailure("addColumns." + column + " is not valid: give each column a name of its own, in"
                        + " the letters A to Z, digits and underscores.");
            }
            PART.matcher(template).results().forEach(part -> {
                if (pattern == null || !pattern.names().contains(part.group(1)) || part.group(2) != null) {
                    throw new UsageFailure("addColumns." + column + " uses " + part.group()
                            + ", which is no part of namePattern. Write them as in namePattern=orders_{date:yyyyMMdd}.csv"
                            + " and addColumns.business_date={date}.");
                }
            });
        });
    }

    List<String> names() {
        return List.copyOf(templates.keySet());
    }

    /** A cell for each of the names. Throws BadFile if the file's name does not fit. */
    public Row valuesFor(String file) {
        Map<String, String> parts = pattern == null ? Map.of() : pattern.partsOf(file);
        Row values = new Row();
        for (String template : templates.values()) {
            String value = PART.matcher(template)
                    .replaceAll(part -> Matcher.quoteReplacement(parts.getOrDefault(part.group(1), "")));
            values.add(value.isEmpty() ? Row.Kind.NULL : Row.Kind.PLAIN, value);
        }
        return values;
    }

    /** What ends the hash of the file's rows, since other added values make other rows. Empty without columns. */
    public String digest(String file) {
        return templates.isEmpty() ? "" : RowsDigest.ADDED + HexFormat.of().toHexDigits(RowHash.of(valuesFor(file)));
    }
}
