package io.lakeferry.preview;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Other words for what Camel lets into no URI: control characters, unusual spaces, and in a path double braces. They
 * nearly always mean the same, which the caller must confirm by reading the files with them.
 */
public final class Respelling {
    static final Pattern UNFIT = Pattern.compile("[\\p{Cc}\\p{Z}&&[^ ]]");

    private static final Pattern BRACES = Pattern.compile("\\{\\{|}}");
    private static final String ANY_UNUSUAL_CHARACTER = "[! -~]";

    /** Their column names match in any spacing. */
    private static final Set<String> NAMING_OPTIONS = Set.of("columns", "types", "rename", "exclude");

    private Respelling() {}

    /** The path itself if it fits; else globs for it, as the name of a file or a folder, and as a glob. */
    public static List<String> paths(String path) {
        if (!UNFIT.matcher(path).find() && !BRACES.matcher(path).find()) {
            return List.of(path);
        }
        String literal = path.replaceAll("[{}\\[\\\\]", "[$0]");
        return Stream.of(literal, literal.replaceFirst("/?\\z", "/*"), path)
                .map(glob -> UNFIT.matcher(glob).replaceAll(ANY_UNUSUAL_CHARACTER))
                .toList();
    }

    public static String option(String name, String value) {
        if (name.equals("delimiter") && value.equals("\t")) {
            return "tab";
        }
        return NAMING_OPTIONS.contains(name) ? UNFIT.matcher(value).replaceAll(" ") : value;
    }
}
