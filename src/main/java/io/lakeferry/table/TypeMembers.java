package io.lakeferry.table;

import io.lakeferry.table.ColumnType.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads what stands between the brackets of a nested type, in one warehouse's spelling.
 *
 * @param field matches a struct's field, as its quoted name, its bare name and its type
 */
record TypeMembers(char quote, Pattern field, Function<String, ColumnType> types) {
    /** Empty for text that lists no such members. */
    Optional<ColumnType> parse(Shape shape, String text) {
        List<Column> members = new ArrayList<>();
        for (String item : items(text)) {
            Matcher named = field.matcher(item);
            if (shape != Shape.STRUCT) {
                members.add(new Column("", types.apply(item)));
            } else if (named.matches()) {
                String mark = String.valueOf(quote);
                String name =
                        named.group(1) == null ? named.group(2) : named.group(1).replace(mark + mark, mark);
                members.add(new Column(name, types.apply(named.group(3).strip())));
            } else {
                return Optional.empty();
            }
        }
        return shape == Shape.STRUCT || members.size() == (shape == Shape.MAP ? 2 : 1)
                ? Optional.of(ColumnType.nested(shape, members))
                : Optional.empty();
    }

    private List<String> items(String text) {
        List<String> items = new ArrayList<>();
        boolean quoted = false;
        int depth = 0;
        int start = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == quote || quoted) {
                quoted ^= c == quote;
            } else if (c == '<' || c == '(') {
                depth++;
            } else if (c == '>' || c == ')') {
                depth--;
            } else if (c == ',' && depth == 0) {
                items.add(text.substring(start, i).strip());
                start = i + 1;
            }
        }
        items.add(text.substring(start).strip());
        return items;
    }
}
