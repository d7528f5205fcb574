package io.lakeferry.read;

import java.math.BigDecimal;

/** How many of a file's rows may be bad: a count, or a percentage of its rows. */
record RejectLimit(BigDecimal amount, boolean percent) {
    private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);

    static RejectLimit parse(String text) {
        String limit = text.strip();
        if (!limit.matches("\\d{1,18}|(100|\\d{1,2}(\\.\\d{1,9})?) ?%")) {
            throw new IllegalArgumentException("use a count such as 10, or a percentage such as 0.5%");
        }
        return new RejectLimit(new BigDecimal(limit.replace("%", "").strip()), limit.endsWith("%"));
    }

    boolean allowsAny() {
        return amount.signum() > 0;
    }

    /** Whether no number of good rows could make up for these. */
    boolean isSurelyExceeded(long rejected) {
        return percent ? rejected > 0 && !allowsAny() : rejected > amount.longValue();
    }

    boolean isExceeded(long rejected, long read) {
        return percent
                ? BigDecimal.valueOf(rejected).multiply(HUNDRED).compareTo(amount.multiply(BigDecimal.valueOf(read)))
                        > 0
                : isSurelyExceeded(rejected);
    }

    String text() {
        return amount.toPlainString() + (percent ? "%" : "");
    }
}
