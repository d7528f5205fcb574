package io.lakeferry.load;

import java.math.BigDecimal;

/** A percentage of a table's rows. */
record Share(BigDecimal percent) {
    static Share parse(String text) {
        if (!text.strip().matches("(100|\\d{1,2}(\\.\\d{1,9})?) ?%")) {
            throw new IllegalArgumentException("use a percentage from 0% to 100%");
        }
        return new Share(new BigDecimal(text.replace("%", "").strip()));
    }

    boolean isExceeded(long part, long whole) {
        return BigDecimal.valueOf(part).movePointRight(2).compareTo(percent.multiply(BigDecimal.valueOf(whole))) > 0;
    }

    @Override
    public String toString() {
        return percent.toPlainString() + "%";
    }
}
