package io.lakeferry.read;

import io.lakeferry.read.format.Shown;
import io.lakeferry.read.value.TimePattern;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Takes a file's name apart, by a pattern such as {@code orders_{region}_{date:yyyyMMdd}.*}. */
final class NamePattern {
    static final String PART_NAME = "[A-Za-z]\\w*";

    private static final Pattern TOKEN = Pattern.compile("(?s)\\{(" + PART_NAME + ")(?::([^{}]+))?}|.");
    private static final Pattern TIME_TOKEN = Pattern.compile("(?s)'([^']*)'|([A-Za-z])\\2*|.");

    private final String text;
    private final Pattern regex;

    /** In the order of the regex's groups. */
    private final Map<String, Optional<TimePattern>> parts = new LinkedHashMap<>();

    /** Throws IllegalArgumentException. */
    NamePattern(String text) {
        this.text = text;
        regex = Pattern.compile(
                TOKEN.matcher(text).results().map(this::translate).collect(Collectors.joining("", "(?:^|/)", "\\z")));
    }

    private String translate(MatchResult token) {
        String name = token.group(1);
        String time = token.group(2);
        if (name == null) {
            return switch (token.group()) {
                case "*" -> "[^/]*?";
                case "?" -> "[^/]";
                case "{", "}" -> throw new IllegalArgumentException("write a part as {region} or {date:yyyyMMdd}");
                default -> Pattern.quote(token.group());
            };
        }
        if (parts.put(name, Optional.ofNullable(time).map(TimePattern::new)) != null) {
            throw new IllegalArgumentException("name the part " + name + " only once");
        }
        return time == null
                ? "([^/]+?)"
                : TIME_TOKEN.matcher(time).results().map(NamePattern::shape).collect(Collectors.joining("", "(", ")"));
    }

    /** Enough of a time's shape to tell where it ends, also if it holds the mark that follows it. */
    private static String shape(MatchResult token) {
        String letters = token.group();
        if (token.group(2) == null) {
            return Pattern.quote(token.group(1) == null ? letters : token.group(1));
        } else if (letters.matches("y{2,}|u{2,}|MM|dd|HH|hh|mm|ss|S+")) {
            return "\\d{" + letters.length() + "}";
        }
        return "[\\p{Alnum}+:-]+?";
    }

    Set<String> names() {
        return parts.keySet();
    }

    /** Each part's text, a time in ISO form. Throws BadFile. */
    Map<String, String> partsOf(String file) {
        Matcher found = regex.matcher(file);
        if (!found.find()) {
            throw misfit(file, "");
        }
        Map<String, String> values = new HashMap<>();
        parts.forEach((name, time) -> {
            String value = found.group(values.size() + 1);
            values.put(
                    name,
                    time.isEmpty()
                            ? value
                            : time.get()
                                    .iso(value)
                                    .orElseThrow(
                                            () -> misfit(file, ", since " + Shown.value(value) + " is no such date")));
        });
        return values;
    }

    private BadFile misfit(String file, String reason) {
        return new BadFile(file + ": the name does not fit namePattern=" + text + reason
                + ". Change namePattern, or narrow the source so that it leaves this file out.");
    }
}
