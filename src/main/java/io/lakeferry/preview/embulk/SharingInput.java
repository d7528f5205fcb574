package io.lakeferry.preview.embulk;

/** The input of type delta_sharing, as the name and options of a delta-sharing: source. */
final class SharingInput {
    private static final int MILLIS_IN_SECOND = 1000;

    /** An option takes a time of up to six digits. */
    private static final int MOST_MILLIS = 999_999;

    private SharingInput() {}

    static String table(Keys in, Carried carried) {
        carried.set("endpoint", required(in, "endpoint", "https?://[^@?\\s]+", "a URL without a login or a query"));
        carried.secret("token", in, "token");
        if (!carried.secrets.containsKey("token")) {
            carried.advice.add("The file has no token. Add token, or tokenEndpoint, clientId and clientSecret.");
        }
        in.text("default_timezone").ifPresent(zone -> carried.set("timezone", zone));
        in.number("retry_limit").ifPresent(count -> carried.set("retries", count));
        time(in, "retry_initial_wait_msecs", carried, "retryWait");
        time(in, "max_retry_wait_msecs", carried, "maxRetryWait");
        time(in, "connection_timeout_msecs", carried, "connectTimeout");
        time(in, "read_timeout_msecs", carried, "readTimeout");
        time(in, "write_timeout_msecs", carried, "writeTimeout");
        return required(in, "share", "[^\\s/*?]+", "a share's name") + "."
                + required(in, "schema", "[^\\s/.*?]+", "a schema's name") + "."
                + required(in, "table", "[^\\s/.*?]+", "a table's name");
    }

    private static String required(Keys in, String key, String pattern, String expected) {
        return in.matching(key, pattern, expected).orElseGet(() -> in.required(key));
    }

    private static void time(Keys in, String key, Carried carried, String option) {
        in.matching(key, "\\d{1,8}", "a whole number of up to eight digits")
                .map(Integer::valueOf)
                .ifPresent(millis -> carried.set(
                        option,
                        millis % MILLIS_IN_SECOND == 0 || millis > MOST_MILLIS
                                ? millis / MILLIS_IN_SECOND + "s"
                                : millis + "ms"));
    }

    static void explainMode(Carried carried) {
        String mode = carried.options.getOrDefault("mode", "");
        if (mode.equals("append")) {
            carried.advice.add(
                    "Embulk added all rows in every run. mode=append adds them once, and after that only new ones.");
        } else if (mode.equals("merge")) {
            carried.advice.add(
                    "The table mirrors the shared one, so rows that the provider deletes are deleted here too.");
        }
    }
}
