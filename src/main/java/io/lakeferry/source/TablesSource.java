package io.lakeferry.source;

import java.util.List;

/**
 * A source of tables that have versions and types of their own. A load takes those; {@link #list} serves only to look
 * at one table's rows, as Parquet files.
 */
public interface TablesSource extends Source {
    /** Whether the source names one table, and not a schema or share. Then {@link #tables} costs no request. */
    boolean isOneTable();

    /** All that it holds now. Throws a Failure if they cannot be listed whole. */
    List<SourceTable> tables();

    /** Whether a table of this address would be among {@link #tables} if it existed. */
    boolean covers(String address);

    /** How many tables may load at a time. */
    int tablesAtOnce();
}
