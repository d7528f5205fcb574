package io.lakeferry.preview;

import io.lakeferry.settings.OptionsComponent.Address;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.WordUtils;

/** Writes one load as a commented YAML route. Whatever text it is given stays text. */
public final class RouteFile {
    private static final int WIDTH = 100;
    private static final Pattern PLAIN = Pattern.compile("(?!(?i:null)$)\\w[\\w./*-]*(:[\\w./*-]+)?");
    private static final Pattern TYPED_COLUMN = Pattern.compile("[\\p{L}\\p{M}\\p{N}_]+:[\\w(),]+");

    /** One end of a route. */
    public record End(String scheme, String path, List<Setting> settings) {}

    private final List<String> lines = new ArrayList<>();
    private final String id;

    private RouteFile(String id) {
        this.id = id;
    }

    public static String write(String id, List<String> introduction, End from, End to) {
        RouteFile file = new RouteFile(id);
        introduction.forEach(paragraph -> file.comment(0, paragraph));
        file.line(0, "- route:");
        file.line(4, "id: " + scalar(id));
        file.line(4, "from:");
        file.end(6, from, from.scheme().equals("inbox") ? RouteNames.otherDays(from.path()) : Optional.empty());
        file.line(6, "steps:");
        file.line(8, "- to:");
        file.end(12, to, Optional.empty());
        return String.join("\n", file.lines) + "\n";
    }

    /** The setting that holds a secret option's value. */
    public static String secretKey(String id, String option) {
        return id + "." + option;
    }

    private void end(int indent, End end, Optional<String> otherDays) {
        line(indent, "uri: " + scalar(end.scheme() + ":" + Address.spell(end.path())));
        otherDays.ifPresent(glob -> {
            comment(indent, "That is one day's file. This replaces it with those of every day:");
            line(indent, "# uri: " + scalar(end.scheme() + ":" + Address.spell(glob)));
        });
        // Camel refuses parameters: with nothing below it.
        boolean setsAny = end.settings().stream().anyMatch(setting -> setting.use() != Setting.Use.OFFERED);
        line(indent, setsAny ? "parameters:" : "# parameters:");
        int start = lines.size();
        for (Setting setting : end.settings()) {
            if (lines.size() > start && !commentOn(setting).isEmpty()) {
                line(0, "");
            }
            comment(indent + 2, commentOn(setting));
            parameter(indent + 2, setting.use() == Setting.Use.OFFERED ? "# " : "", setting.name(), spell(setting));
        }
    }

    private String spell(Setting setting) {
        // RAW keeps an & or a % of the secret from being read as a part of the URI.
        return setting.use() == Setting.Use.SECRET
                ? "RAW({{" + secretKey(id, setting.name()) + "}})"
                : Address.spell(setting.value());
    }

    private String commentOn(Setting setting) {
        return setting.use() == Setting.Use.SECRET
                ? "A secret. Set " + secretKey(id, setting.name())
                        + " in application.properties, or mount it as a secret."
                : setting.comment();
    }

    private void parameter(int indent, String mark, String name, String value) {
        if (isListOfTypes(name, value)) {
            // YAML joins these lines with spaces.
            line(indent, mark + "types: >-");
            value.replace(", ", ",\n").lines().forEach(pair -> line(indent, mark + "  " + pair));
        } else {
            line(indent, mark + scalar(name) + ": " + scalar(value));
        }
    }

    private static boolean isListOfTypes(String name, String value) {
        return name.equals("types")
                && value.contains(", ")
                && Stream.of(value.split(", ", -1)).allMatch(TYPED_COLUMN.asMatchPredicate());
    }

    private void comment(int indent, String comment) {
        WordUtils.wrap(Visible.text(comment), WIDTH - indent - 2, "\n", false)
                .lines()
                .forEach(line -> line(indent, "# " + line));
    }

    private void line(int indent, String line) {
        lines.add(" ".repeat(indent) + line);
    }

    private static String scalar(String value) {
        return PLAIN.matcher(value).matches() ? value : Visible.quoted(value);
    }
}
