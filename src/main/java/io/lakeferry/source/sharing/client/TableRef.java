package io.lakeferry.source.sharing.client;

import java.util.Locale;

/** A shared table's name. Servers ignore its case. */
public record TableRef(String share, String schema, String table) {
    /** What history knows the table by. */
    public String address() {
        return "delta-sharing:" + toString().toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return share + "." + schema + "." + table;
    }
}
