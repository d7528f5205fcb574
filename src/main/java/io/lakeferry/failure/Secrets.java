package io.lakeferry.failure;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Removes secrets from text. The register is process-wide, because logging is. */
public final class Secrets {
    private static final String HIDDEN = "***";

    /** Anything shorter would blank ordinary words and numbers. */
    private static final int SHORTEST = 4;

    /** Catches what was never registered: generated signatures and passwords inside URLs. */
    private static final Pattern ASSIGNED =
            Pattern.compile("(?i)((?:[?&']sig|[?&;](?:\\w*pwd|\\w*password|\\w*secret|\\w*token))=)[^&;'\"\\s]+");

    /** Longest first, so that a secret which holds another is hidden whole. */
    private static final Set<String> KNOWN = new ConcurrentSkipListSet<>(
            Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()));

    private Secrets() {}

    public static void register(String secret) {
        if (secret.length() >= SHORTEST) {
            KNOWN.add(secret);
        }
    }

    public static String scrub(String text) {
        String scrubbed = text;
        for (String secret : KNOWN) {
            scrubbed = scrubbed.replace(secret, HIDDEN);
        }
        return ASSIGNED.matcher(scrubbed).replaceAll("$1" + HIDDEN);
    }

    /** A copy of the chain with the same stack traces and scrubbed messages. */
    public static Throwable scrub(Throwable thrown) {
        if (thrown instanceof Failure || thrown instanceof Scrubbed) {
            return thrown;
        }
        List<Throwable> chain = ExceptionUtils.getThrowableList(thrown);
        Throwable copy = new Scrubbed(chain.get(chain.size() - 1), null);
        for (int i = chain.size() - 2; i >= 0; i--) {
            copy = new Scrubbed(chain.get(i), copy);
        }
        return copy;
    }

    private static final class Scrubbed extends Exception {
        private static final long serialVersionUID = 1;

        Scrubbed(Throwable original, @Nullable Throwable cause) {
            super(scrub(original.toString()), cause);
            setStackTrace(original.getStackTrace());
        }
    }
}
