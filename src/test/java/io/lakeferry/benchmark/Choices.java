package io.lakeferry.benchmark;

import io.lakeferry.testing.Link;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * What the {@code benchmark.*} properties ask for. docs/speed.md describes them.
 *
 * @param slowRounds the rounds of a peer that takes minutes
 */
record Choices(List<String> works, double scale, int rounds, int slowRounds, List<Line> lines, Path data) {
    static final Path HOME = Path.of("target", "benchmark").toAbsolutePath();

    private static final String COUNT = "\\d{1,4}";
    private static final double REHEARSAL_SCALE = 0.05;

    /** The link between the machine that loads and every server. */
    enum Line {
        LIMITED("200 Mbit/s, 20 ms", 200, 20),
        UNLIMITED("unlimited link", 0, 0);

        final String description;
        private final int megabits;
        private final int roundTripMillis;

        Line(String description, int megabits, int roundTripMillis) {
            this.description = description;
            this.megabits = megabits;
            this.roundTripMillis = roundTripMillis;
        }

        Link open() {
            return new Link(megabits, Duration.ofMillis(roundTripMillis));
        }
    }

    static Choices read() {
        return new Choices(
                List.of(property("works", "csv,sftp,share-large,share-local,share-small,export,embedded,start")
                        .split(",", -1)),
                Double.parseDouble(checked("scale", "1", "(?=.*[1-9])\\d*\\.?\\d+", "a number above 0, such as 0.1")),
                Integer.parseInt(checked("rounds", "3", COUNT, "a count")),
                Integer.parseInt(checked("slowRounds", "1", COUNT, "a count")),
                Stream.of(checked(
                                        "links",
                                        "limited,unlimited",
                                        "(un)?limited(,(un)?limited)?",
                                        "limited, unlimited or both")
                                .split(",", -1))
                        .map(name -> Line.valueOf(name.toUpperCase(Locale.ROOT)))
                        .toList(),
                Path.of(property("data", HOME.resolve("data").toString())).toAbsolutePath());
    }

    private static String checked(String name, String otherwise, String pattern, String expected) {
        String value = property(name, otherwise);
        if (!value.matches(pattern)) {
            throw new IllegalArgumentException("benchmark." + name + " takes " + expected + ", not " + value + ".");
        }
        return value;
    }

    static String property(String name, String otherwise) {
        return StringUtils.defaultIfEmpty(System.getProperty("benchmark." + name), otherwise);
    }

    /** Small and once, to warm the servers up. */
    Choices forRehearsal() {
        return new Choices(works, Math.min(scale, REHEARSAL_SCALE), Math.min(rounds, 1), 0, lines, data);
    }
}
