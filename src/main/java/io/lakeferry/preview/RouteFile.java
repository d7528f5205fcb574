package io.lakeferry.preview;

import io.lakeferry.settings.OptionsComponent.Address;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.commons.text.WordUtils;

/** Writes one load as a commented YAML route. Whatever text it is given stays text. */
public final class RouteFile {
    private static final int WIDTH = 100;
    private static final Pattern PLAIN = Pattern.compile("(?!(?i:null)$)\\w[\\w./*-]*(:[\\w./*-]+)?");
    private static final Pattern TYPED_COLUMN = Pattern.compile("[\\p{L}\\p{M}\\p{N}_]+:[\\w(),]+");

    /** One end of a route. The last of its settings that is set must have a plain value. */
    public record End(String scheme, String path, List<Setting> settings) {}

    private final EndpointText text = new EndpointText(new DefaultCamelContext());
    private final List<String> lines = new ArrayList<>();
    private final String id;

    private RouteFile(String id) {
        this.id = id;
    }

    /** Throws a UsageFailure for a path or value that no spelling gets through Camel unchanged. */
    public static String write(String id, List<String> introduction, End from, End to) {
        RouteFile file = new RouteFile(id);
        introduction.forEach(paragraph -> file.comment(0, paragraph));
        file.line(0, "- route:");
        file.line(4, "id: " + scalar(id));
        file.line(4, "from:");
        file.end(6, from, RouteNames.otherDays(from.path()));
        file.line(6, "steps:");
        file.line(8, "- to:");
        file.end(12, withoutNeedlessSpaces(to), Optional.empty());
        return String.join("\n", file.lines) + "\n";
    }

    /** The setting that holds a secret option's value. */
    public static String secretKey(String id, String option) {
        return id + "." + option;
    }

    /** Camel takes a control character, such as Hive's delimiter, only in a URI that needs no encoding. */
    private static End withoutNeedlessSpaces(End end) {
        if (end.settings().stream()
                .noneMatch(setting -> Respelling.UNFIT.matcher(setting.value()).find())) {
            return end;
        }
        return new End(
                end.scheme(),
                end.path(),
                end.settings().stream()
                        .map(setting -> isListOfTypes(setting.name(), setting.value())
                                ? new Setting(
                                        setting.name(),
                                        setting.value().replace(", ", ","),
                                        setting.comment(),
                                        setting.use())
                                : setting)
                        .toList());
    }

    private void end(int indent, End end, Optional<String> otherDays) {
        String base = text.base(end.scheme(), end.path());
        Map<String, String> spelled = new LinkedHashMap<>();
        for (Setting setting : end.settings()) {
            if (setting.use() != Setting.Use.OFFERED) {
                spelled.put(setting.name(), spell(setting));
            }
        }
        requireWhole(base, end, spelled);
        if (base.contains("?") || !spelled.values().stream().allMatch(EndpointText::isParameter)) {
            writeInline(indent, base, end, spelled);
            return;
        }
        line(indent, "uri: " + scalar(base));
        otherDays.ifPresent(glob -> {
            comment(indent, "That is one day's file. This replaces it with those of every day:");
            line(indent, "# uri: " + scalar(text.base(end.scheme(), glob)));
        });
        line(indent, "parameters:");
        int start = lines.size();
        for (Setting setting : end.settings()) {
            if (lines.size() > start && !commentOn(setting).isEmpty()) {
                line(0, "");
            }
            comment(indent + 2, commentOn(setting));
            if (setting.use() == Setting.Use.OFFERED) {
                text.value(setting.value())
                        .filter(EndpointText::isParameter)
                        .ifPresent(value -> parameter(indent + 2, "# ", setting.name(), value));
            } else {
                parameter(indent + 2, "", setting.name(), spell(setting));
            }
        }
    }

    private void writeInline(int indent, String base, End end, Map<String, String> spelled) {
        comment(indent, "Camel takes this text only inside the URI, so add further options there, as &name=value.");
        end.settings().stream()
                .filter(setting -> setting.use() != Setting.Use.OFFERED)
                .filter(setting -> !commentOn(setting).isEmpty())
                .forEach(setting -> comment(indent, setting.name() + ": " + commentOn(setting)));
        line(indent, "uri: " + scalar(EndpointText.inline(base, spelled)));
    }

    private String spell(Setting setting) {
        // RAW keeps an & or a % of the secret from being read as a part of the URI.
        return setting.use() == Setting.Use.SECRET
                ? "RAW({{" + secretKey(id, setting.name()) + "}})"
                : text.value(setting.value())
                        .orElseThrow(
                                () -> EndpointText.cannotHold(setting.name() + "=" + Visible.quoted(setting.value())));
    }

    /** Each part arrives by itself; this shows that they do together. */
    private void requireWhole(String base, End end, Map<String, String> spelled) {
        Map<String, String> trial = new LinkedHashMap<>(spelled);
        Map<String, String> wanted = new LinkedHashMap<>();
        for (Setting setting : end.settings()) {
            if (setting.use() == Setting.Use.SET) {
                wanted.put(setting.name(), setting.value());
            } else if (setting.use() == Setting.Use.SECRET) {
                trial.put(setting.name(), "{{sys:lakeferry.nothing:}}");
                wanted.put(setting.name(), "");
            }
        }
        if (!text.arrives(EndpointText.inline(base, trial), new Address(end.scheme(), end.path(), wanted))) {
            throw EndpointText.cannotHold(Visible.quoted(EndpointText.inline(base, spelled)));
        }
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
