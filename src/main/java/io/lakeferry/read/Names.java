package io.lakeferry.read;

import io.lakeferry.read.format.Field;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** Column names from a file's own: snake_case in any script, and distinct whatever their order. */
final class Names {
    /** Leaves room for a suffix within Unity Catalog's 255 characters. */
    private static final int LONGEST = 200;

    private static final Pattern WORD_START =
            Pattern.compile("(?<=\\p{Ll})(?=\\p{Lu})|(?<=[\\p{Lu}\\p{N}])(?=\\p{Lu}\\p{Ll}{2})");
    private static final Pattern GAPS = Pattern.compile("[^\\p{L}\\p{M}\\p{N}]+");
    private static final Pattern SYMBOL = Pattern.compile("[\\p{S}%#&@*]");
    private static final Pattern LOOSE_GAP = Pattern.compile("(?<!\\p{N})_|_(?!\\p{N})");
    private static final Map<String, String> SYMBOL_WORDS =
            Map.of("#", "number", "&", "and", "@", "at", "<", "less", ">", "more");

    private Names() {}

    static String snake(String text) {
        String words = WORD_START
                .matcher(Normalizer.normalize(text, Normalizer.Form.NFC))
                .replaceAll("_");
        String name =
                StringUtils.strip(GAPS.matcher(words.toLowerCase(Locale.ROOT)).replaceAll("_"), "_");
        return name.codePointCount(0, name.length()) <= LONGEST
                ? name
                : name.substring(0, name.offsetByCodePoints(0, LONGEST));
    }

    /** The same with symbols as words, which tells "Margin $" from "Margin %". */
    static String spelled(String text) {
        return snake(SYMBOL.matcher(text).replaceAll(symbol -> " " + word(symbol.group()) + " "));
    }

    /** Equal for names that differ only in case and spacing. A gap between digits counts: q1_1 is not q11. */
    static String loose(String name) {
        return LOOSE_GAP.matcher(snake(name)).replaceAll("");
    }

    /** Equal for names that differ only in case and spacing, and have the same symbols. */
    static String withSymbols(String name) {
        return loose(spelled(name));
    }

    /** Whether both names have symbols, and not the same ones. */
    static boolean symbolsDiffer(String one, String other) {
        return SYMBOL.matcher(one).find()
                && SYMBOL.matcher(other).find()
                && !withSymbols(one).equals(withSymbols(other));
    }

    /** A name for each field. */
    static List<String> distinct(List<Field> fields) {
        List<String> names = new ArrayList<>(
                fields.stream().map(field -> snake(field.text())).toList());
        Map<String, Long> uses = names.stream().collect(Collectors.groupingBy(name -> name, Collectors.counting()));
        for (int i = 0; i < names.size(); i++) {
            if (names.get(i).isEmpty() || uses.getOrDefault(names.get(i), 0L) > 1) {
                String spelled = spelled(fields.get(i).text());
                names.set(i, spelled.isEmpty() ? "column_" + (fields.get(i).position() + 1) : spelled);
            }
        }
        // Who keeps a contested name depends on the texts, so that swapping two columns does not swap their values.
        List<Integer> order = IntStream.range(0, names.size())
                .boxed()
                .sorted(Comparator.comparing(
                                (Integer i) -> !fields.get(i).text().equals(names.get(i)))
                        .thenComparing(i -> !fields.get(i).text().equalsIgnoreCase(names.get(i)))
                        .thenComparing(i -> fields.get(i).text()))
                .toList();
        Set<String> wanted = Set.copyOf(names);
        Set<String> used = new HashSet<>();
        Map<String, Integer> suffixes = new HashMap<>();
        for (int i : order) {
            String name = names.get(i);
            while (used.contains(name) || (wanted.contains(name) && !name.equals(names.get(i)))) {
                name = names.get(i) + "_" + (1 + suffixes.merge(names.get(i), 1, Integer::sum));
            }
            used.add(name);
            names.set(i, name);
        }
        return names;
    }

    private static String word(String symbol) {
        String name = SYMBOL_WORDS.getOrDefault(symbol, Character.getName(symbol.codePointAt(0)));
        return name.toLowerCase(Locale.ROOT).replace(" sign", "");
    }
}
