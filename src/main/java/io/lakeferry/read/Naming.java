package io.lakeferry.read;

import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import io.lakeferry.table.Lineage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The options that name columns: types, rename, exclude and addColumns. */
public record Naming(
        boolean allText,
        Map<String, ColumnType> types,
        Map<String, String> rename,
        List<String> exclude,
        AddedColumns added) {
    /** A comma that is not inside the brackets of decimal(9,2). */
    private static final Pattern BETWEEN_PAIRS = Pattern.compile(",(?!\\s*\\d+\\s*\\))");

    private static final Pattern PAIR = Pattern.compile("\\s*(.*\\S)\\s*[:=]\\s*([^:=]*[^:=\\s])\\s*");

    public Naming withoutAdded() {
        return new Naming(allText, types, rename, exclude, AddedColumns.NONE);
    }

    static boolean isReserved(String name) {
        return Lineage.named(name).isPresent()
                || name.equalsIgnoreCase(Column.ROW.name())
                || Names.snake(name).isEmpty();
    }

    static Map<String, ColumnType> parseTypes(String text) {
        Map<String, ColumnType> types = new LinkedHashMap<>();
        pairs(text, "write text, or pairs such as zip:string,amount:decimal(9,2)")
                .forEach((name, written) -> {
                    ColumnType type = ColumnType.parse(written);
                    boolean impossible = type.kind() == ColumnType.Kind.DECIMAL
                            && (type.size() < 1 || type.size() > ColumnType.MAX_DIGITS || type.scale() > type.size());
                    if (type.kind() == ColumnType.Kind.OTHER || impossible) {
                        throw new IllegalArgumentException(
                                "for " + name
                                        + " use string, varchar(N), boolean, tinyint, smallint, int, bigint, float, double, date, timestamp, timestamp_ntz, or decimal(P,S) of at most 38 digits");
                    }
                    types.put(name, type);
                });
        return types;
    }

    static Map<String, String> parseRenames(String text) {
        Map<String, String> renames = pairs(text, "write pairs such as Cust No:customer_id,Amt:amount");
        for (String name : renames.values()) {
            if (isReserved(name)) {
                throw new IllegalArgumentException("a file's column cannot be named " + name);
            }
        }
        return renames;
    }

    private static Map<String, String> pairs(String text, String advice) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (String written : BETWEEN_PAIRS.split(text, -1)) {
            Matcher pair = PAIR.matcher(written);
            if (!pair.matches()) {
                throw new IllegalArgumentException(advice);
            }
            if (pairs.put(pair.group(1), pair.group(2)) != null) {
                throw new IllegalArgumentException("name " + pair.group(1) + " only once");
            }
        }
        return pairs;
    }
}
