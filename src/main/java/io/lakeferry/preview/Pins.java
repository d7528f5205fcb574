package io.lakeferry.preview;

import io.lakeferry.preview.Setting.Use;
import io.lakeferry.table.ColumnType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Turns what the reader found into a route's options. One is set only if that turns off no check, refuses no likely
 * later file, and reads today's files as they were read without it. The others are offered.
 */
public final class Pins {
    private static final Set<ColumnType.Kind> SAFE_TYPES =
            Set.of(ColumnType.Kind.STRING, ColumnType.Kind.BOOLEAN, ColumnType.Kind.DATE, ColumnType.Kind.TIMESTAMP);

    private final Preview.Group group;
    private final Set<String> given;
    private final List<Setting> settings = new ArrayList<>();

    private Pins(Preview.Group group, Set<String> given) {
        this.group = group;
        this.given = given;
    }

    /**
     * The options to write beside the user's own.
     *
     * @param given the names of the options that the user set
     * @param readWith reads the same files again, with these further options
     */
    public static List<Setting> of(
            Preview.Group group, Set<String> given, Function<Map<String, String>, Preview> readWith) {
        Pins pins = new Pins(group, given);
        pins.addLayout();
        group.choices().forEach(pins::add);
        pins.addTypes();
        pins.addHints();
        pins.keepHarmless(readWith);
        return List.copyOf(pins.settings);
    }

    private void addLayout() {
        Map<String, Set<String>> values = new LinkedHashMap<>();
        for (Preview.File file : group.files()) {
            file.result().choices().keySet().forEach(name -> values.putIfAbsent(name, new LinkedHashSet<>()));
        }
        for (Preview.File file : group.files()) {
            values.forEach((name, seen) -> seen.add(file.result().choices().getOrDefault(name, "")));
        }
        values.forEach((name, seen) -> {
            if (seen.size() == 1) {
                add(name, seen.iterator().next());
            } else if (!given.contains(name)) {
                String example = seen.stream()
                        .filter(value -> !value.isEmpty())
                        .findFirst()
                        .orElse("");
                settings.add(new Setting(
                        name, example, "The files differ in " + name + ", so it is found for each.", Use.OFFERED));
            }
        });
    }

    private void add(String name, String value) {
        if (given.contains(name)) {
            return;
        }
        settings.add(
                switch (name) {
                    case "delimiter" -> new Setting(name, value, "What separates the fields.", Use.SET);
                    case "dateFormat" ->
                        new Setting(name, value, "Values proved this order of day and month.", Use.SET);
                    case "decimalSeparator" -> new Setting(name, value, "Values proved this decimal mark.", Use.SET);
                    case "encoding" ->
                        value.equals("UTF-8")
                                ? new Setting(name, value, "A file with other bytes fails.", Use.SET)
                                : offer(name, value, "a later file without a byte-order mark would be read so too");
                    case "format" -> offer(name, value, "an error page could pass for data");
                    case "header" -> offer(name, value, "a missing header would go unnoticed");
                    case "skipRows" -> offer(name, value, "these lines are skipped even if they hold data");
                    case "sheet" -> offer(name, value, "a workbook that names its sheet otherwise would fail");
                    default -> offer(name, value, "a later file that differs could fail");
                });
    }

    private static Setting offer(String name, String value, String risk) {
        return new Setting(name, value, "Found for each file. If set, " + risk + ".", Use.OFFERED);
    }

    private void addTypes() {
        if (group.files().stream()
                .allMatch(file -> "parquet".equals(file.result().choices().get("format")))) {
            return;
        }
        List<Preview.Profile> safe = given.contains("types")
                ? List.of()
                : group.columns().stream().filter(this::isSafe).toList();
        if (!safe.isEmpty()) {
            settings.add(new Setting(
                    "types", types(safe), "Types for the new table. Once it exists, its own types rule.", Use.SET));
        }
        if (safe.size() < group.columns().size()) {
            settings.add(new Setting(
                    "types",
                    types(group.columns()),
                    "Every column's type as found."
                            + (safe.isEmpty() && !given.contains("types") ? "" : " This replaces the types above.")
                            + " If set, a number column takes a code such as 007 as 7, where now the file would fail,"
                            + " and no column gets a type that fits later values better.",
                    Use.OFFERED));
        }
    }

    /** Text is proven neither by a column without values, nor by one that is text because of a few. */
    private boolean isSafe(Preview.Profile profile) {
        String subject = "Column " + profile.column().name() + " is text";
        return SAFE_TYPES.contains(profile.column().type().kind())
                && profile.distinct() > 0
                && group.warnings().stream().noneMatch(warning -> warning.startsWith(subject));
    }

    private static String types(List<Preview.Profile> columns) {
        return columns.stream()
                .map(Preview.Profile::column)
                .map(column -> column.name() + ":" + column.type().name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(", "));
    }

    private void addHints() {
        boolean hasTimes = group.columns().stream()
                .anyMatch(profile -> profile.column().type().equals(ColumnType.TIMESTAMP));
        if (hasTimes && !given.contains("timezone")) {
            settings.add(new Setting(
                    "timezone", "UTC", "The zone of times without an offset, such as Europe/Oslo.", Use.OFFERED));
        }
        if (!given.contains("maxRejects")) {
            settings.add(new Setting(
                    "maxRejects",
                    "10",
                    "One bad row fails its file. This loads the other rows, and keeps the bad ones aside.",
                    Use.OFFERED));
        }
    }

    /** Mostly one more read shows that all options are harmless. If not, each is tried in turn. */
    private void keepHarmless(Function<Map<String, String>, Preview> readWith) {
        Map<String, String> all = settings.stream()
                .filter(setting -> setting.use() == Use.SET)
                .collect(Collectors.toMap(Setting::name, Setting::value));
        if (all.isEmpty() || readWith.apply(all).loadsAs(group)) {
            return;
        }
        Map<String, String> kept = new HashMap<>();
        settings.replaceAll(setting -> {
            if (setting.use() != Use.SET) {
                return setting;
            }
            kept.put(setting.name(), setting.value());
            if (readWith.apply(kept).loadsAs(group)) {
                return setting;
            }
            kept.remove(setting.name());
            return setting.offered("If set, some of today's values would be read in another way.");
        });
    }
}
