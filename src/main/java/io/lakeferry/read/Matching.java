package io.lakeferry.read;

import io.lakeferry.read.format.Field;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Pairs names that a table or an option gives with a file's fields, the closest spellings first. */
final class Matching {
    private Matching() {}

    /** A field as the file writes it, and its distinct snake_case name. */
    record Named(Field field, String name) {}

    static List<Named> named(List<Field> fields) {
        List<String> names = Names.distinct(fields);
        return IntStream.range(0, fields.size())
                .mapToObj(i -> new Named(fields.get(i), names.get(i)))
                .toList();
    }

    /** For each field that has a match, by its index, the wanted name. Each wanted name is used at most once. */
    static Map<Integer, String> match(List<Named> fields, Collection<String> wanted) {
        Map<Integer, String> matches = new HashMap<>();
        Set<String> left = new LinkedHashSet<>(wanted);
        pair(fields, left, matches, named -> named.field().text(), name -> name, false);
        pair(fields, left, matches, named -> Names.withSymbols(named.field().text()), Names::withSymbols, true);
        pair(fields, left, matches, Named::name, name -> name.toLowerCase(Locale.ROOT), false);
        pair(fields, left, matches, named -> Names.loose(named.name()), Names::loose, true);
        return matches;
    }

    private static void pair(
            List<Named> fields,
            Set<String> left,
            Map<Integer, String> matches,
            Function<Named, String> fieldKey,
            UnaryOperator<String> wantedKey,
            boolean onlyIfUnique) {
        if (left.isEmpty()) {
            return;
        }
        Map<String, List<Integer>> candidates = IntStream.range(0, fields.size())
                .boxed()
                .filter(i -> !matches.containsKey(i))
                .collect(Collectors.groupingBy(i -> fieldKey.apply(fields.get(i))));
        left.stream().collect(Collectors.groupingBy(wantedKey)).forEach((key, names) -> {
            List<Integer> found = candidates.getOrDefault(key, List.of());
            boolean unique = found.size() == 1 && names.size() == 1;
            if (!key.isEmpty()
                    && !found.isEmpty()
                    && (unique || !onlyIfUnique)
                    && !Names.symbolsDiffer(fields.get(found.get(0)).field().text(), names.get(0))) {
                matches.put(found.get(0), names.get(0));
                left.remove(names.get(0));
            }
        });
    }
}
