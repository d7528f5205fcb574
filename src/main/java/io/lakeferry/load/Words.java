package io.lakeferry.load;

import io.lakeferry.ledger.Totals;
import io.lakeferry.read.format.Shown;
import java.time.Duration;
import java.util.Locale;

/** Figures as messages spell them, whatever the machine's locale. */
public final class Words {
    private static final String[] UNITS = {"kB", "MB", "GB", "TB"};

    private Words() {}

    /** For the packages above, which may not use {@code read}. */
    public static String count(long number, String noun) {
        return Shown.count(number, noun);
    }

    public static String figure(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    /** As in "files-failed". */
    public static String of(Enum<?> state) {
        return state.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public static String bytes(long bytes) {
        double size = bytes;
        int unit = -1;
        while (size >= 999.95 && unit < UNITS.length - 1) {
            size /= 1000;
            unit++;
        }
        return unit < 0 ? count(bytes, "byte") : String.format(Locale.ROOT, "%.1f %s", size, UNITS[unit]);
    }

    public static String time(Duration time) {
        return time.toMinutes() < 2
                ? String.format(Locale.ROOT, "%.1f s", time.toMillis() / 1000.0)
                : time.toMinutes() + " min";
    }

    public static String totals(Totals totals) {
        return totals(totals, "file");
    }

    public static String totals(Totals totals, String unit) {
        return count(totals.files(), unit) + ", " + count(totals.rows(), "row")
                + (totals.rejected() > 0 ? String.format(Locale.ROOT, " (%,d rejected)", totals.rejected()) : "")
                + ", " + bytes(totals.bytes());
    }
}
