package io.lakeferry.read;

import io.lakeferry.read.format.Field;
import io.lakeferry.read.format.Shown;
import io.lakeferry.table.ColumnType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A file's fields once exclude, rename, addColumns and types have had their say. */
final class Selection {
    private static final Pattern USABLE = Pattern.compile("[\\p{L}\\p{M}\\p{N}_]{1,255}");

    /** A field to load, the name that it goes by, and what the types option says of it. */
    record Choice(
            Field field, Matching.Named named, @Nullable ColumnType declared) {}

    final List<Choice> choices = new ArrayList<>();
    final List<String> notes = new ArrayList<>();

    private final Naming naming;
    private final boolean hasFields;

    Selection(List<Field> fields, Naming naming) {
        this.naming = naming;
        hasFields = !fields.isEmpty();
        List<Matching.Named> all = Matching.named(fields);
        Map<Integer, String> excluded = find(all, naming.exclude(), "exclude");
        Map<Integer, String> renamed = find(all, naming.rename().keySet(), "rename");
        Map<Integer, String> typed = Matching.match(all, naming.types().keySet());
        Set<String> unwanted =
                excluded.values().stream().map(Names::withSymbols).collect(Collectors.toSet());
        for (int i = 0; i < all.size(); i++) {
            Field field = fields.get(i);
            String other = renamed.containsKey(i) ? naming.rename().get(renamed.get(i)) : null;
            // A name that the file has twice is left out both times.
            if (!excluded.containsKey(i) && !unwanted.contains(Names.withSymbols(field.text()))) {
                choices.add(new Choice(
                        field,
                        other == null ? all.get(i) : given(other),
                        naming.types().get(typed.getOrDefault(i, ""))));
            }
        }
        List<String> untyped = new ArrayList<>(naming.types().keySet());
        untyped.removeAll(typed.values());
        untyped.removeAll(addColumns());
        find(named(), untyped, "types")
                .forEach((index, name) -> choices.set(
                        index,
                        new Choice(
                                choices.get(index).field(),
                                choices.get(index).named(),
                                naming.types().get(name))));
    }

    /** Gives the names in types that mean added columns. */
    private Collection<String> addColumns() {
        List<String> names = naming.added().names();
        List<Matching.Named> added = names.stream().map(Selection::given).toList();
        Map<Integer, String> typed = Matching.match(added, naming.types().keySet());
        for (int i = 0; i < added.size(); i++) {
            choices.add(new Choice(
                    new Field(i, "addColumns." + names.get(i), null, true),
                    added.get(i),
                    naming.types().get(typed.getOrDefault(i, ""))));
        }
        return typed.values();
    }

    private static Matching.Named given(String name) {
        return new Matching.Named(
                new Field(0, name), USABLE.matcher(name).matches() ? name.toLowerCase(Locale.ROOT) : Names.snake(name));
    }

    List<Matching.Named> named() {
        return choices.stream().map(Choice::named).toList();
    }

    /** Why a file with these fields cannot be loaded, whatever the table. */
    Optional<String> problem() {
        List<Matching.Named> own = choices.stream()
                .filter(choice -> !choice.field().added())
                .map(Choice::named)
                .toList();
        if (choices.isEmpty() || (own.isEmpty() && hasFields)) {
            return Optional.of("no column is left to load. Check exclude.");
        }
        return Matching.match(own, naming.added().names()).values().stream()
                .findFirst()
                .map(name -> "the file has a column " + name + " of its own, which addColumns would fill too."
                        + " Leave the file's out with exclude, or give it another name with rename.");
    }

    private Map<Integer, String> find(List<Matching.Named> fields, Collection<String> wanted, String option) {
        Map<Integer, String> matches = Matching.match(fields, wanted);
        List<String> absent = wanted.stream()
                .filter(name -> !matches.containsValue(name))
                .map(Shown::value)
                .toList();
        if (!absent.isEmpty()) {
            notes.add("The file has no column " + Shown.some(absent) + ", which " + option + " names.");
        }
        return matches;
    }
}
