package io.lakeferry.read.sheet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** What a cell's number format says that its number means. */
enum NumberStyle {
    NUMBER,
    DATE,
    DATE_TIME,
    TIME,
    DURATION;

    private static final Pattern LITERALS = Pattern.compile("\"[^\"]*\"|[\\\\_*].");
    private static final Pattern ELAPSED = Pattern.compile("\\[(h+|m+|s+)]");

    /** Colours, conditions and locales, and words that have the letters of dates. */
    private static final Pattern OTHER = Pattern.compile("\\[[^]]*]|general|standard|am/pm");

    /** By the number that a cell gives as its style. */
    static List<NumberStyle> read(Xml xml) throws IOException {
        Map<Integer, NumberStyle> custom = new HashMap<>();
        List<Integer> formats = new ArrayList<>();
        while (xml.next()) {
            boolean listsFormats = xml.is("numFmts");
            if (listsFormats || xml.is("cellXfs")) {
                for (int own = xml.depth(); xml.nextWithin(own); ) {
                    int id = xml.number(xml.attribute("numFmtId", "0"));
                    if (listsFormats) {
                        custom.put(id, of(xml.attribute("formatCode", "")));
                    } else if (xml.is("xf")) {
                        formats.add(id);
                    }
                    xml.checkCount(Math.max(custom.size(), formats.size()), "styles");
                }
            }
        }
        return formats.stream().map(id -> custom.getOrDefault(id, builtIn(id))).toList();
    }

    /** Those from 27 to 36 and from 50 on are East Asian and Thai. */
    private static NumberStyle builtIn(int id) {
        return switch (id) {
            case 14,
                    15,
                    16,
                    17,
                    27,
                    28,
                    29,
                    30,
                    31,
                    34,
                    35,
                    36,
                    50,
                    51,
                    52,
                    53,
                    54,
                    55,
                    56,
                    57,
                    58,
                    71,
                    72,
                    73,
                    74,
                    81 -> DATE;
            case 22, 77 -> DATE_TIME;
            case 18, 19, 20, 21, 32, 33, 45, 47, 75, 76, 78, 80 -> TIME;
            case 46, 79 -> DURATION;
            default -> NUMBER;
        };
    }

    private static NumberStyle of(String code) {
        String section = StringUtils.substringBefore(LITERALS.matcher(code).replaceAll(""), ";")
                .toLowerCase(Locale.ROOT);
        if (ELAPSED.matcher(section).find()) {
            return DURATION;
        }
        String letters = OTHER.matcher(section).replaceAll("");
        // Digits beside letters are an amount with its unit, unless they are fractions of a second.
        if (StringUtils.containsAny(letters.replaceAll("s[.,]0+", "s"), "0#?")) {
            return NUMBER;
        }
        boolean time = StringUtils.containsAny(letters, "hs");
        if (StringUtils.containsAny(letters, "yd") || (!time && letters.contains("m"))) {
            return time ? DATE_TIME : DATE;
        }
        return time ? TIME : NUMBER;
    }
}
