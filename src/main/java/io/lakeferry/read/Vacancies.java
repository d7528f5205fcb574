package io.lakeferry.read;

import io.lakeferry.table.Column;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A table's columns while a file's fields take them, and the names of the fields that find none. */
final class Vacancies {
    private final Map<String, Column> left = new LinkedHashMap<>();
    private final List<Matching.Named> fields;
    private final Map<Integer, String> matches;
    private final Set<String> inTable = new HashSet<>();

    Vacancies(List<Column> columns, List<Matching.Named> fields) {
        this.fields = fields;
        for (Column column : columns) {
            left.put(column.name(), column);
            inTable.add(column.name().toLowerCase(Locale.ROOT));
        }
        matches = Matching.match(fields, left.keySet());
    }

    /** Where another field has the column of this one's name, it gets a suffix: the same for each file that follows. */
    String nameFor(int field) {
        String own = fields.get(field).name();
        if (matches.containsKey(field) || !inTable.contains(own) || uses(own) > 1) {
            return matches.getOrDefault(field, own);
        }
        for (int suffix = 2; ; suffix++) {
            String name = own + "_" + suffix;
            boolean free =
                    left.containsKey(name) ? !matches.containsValue(name) : !inTable.contains(name) && uses(name) == 0;
            if (free) {
                return name;
            }
        }
    }

    private long uses(String name) {
        return fields.stream().filter(field -> field.name().equals(name)).count();
    }

    /** Null for a name that is new to the table. */
    @Nullable
    Column take(String name) {
        return left.remove(name);
    }

    List<String> left() {
        return List.copyOf(left.keySet());
    }
}
