package io.lakeferry.source.sharing.client;

import java.util.List;

/** One login at a sharing server. Safe for threads. Each answer is whole, or a Failure is thrown. */
public interface SharingClient {
    List<String> shares();

    List<String> schemas(String share);

    List<TableRef> tables(String share, String schema);

    /** The table as it is now, in one request. */
    Metadata metadata(TableRef table);

    /** Whether the server refuses to name its version because of its kind, as Databricks does for a view. */
    boolean isView(TableRef table);

    /** The files of the latest version. */
    FileListing snapshot(TableRef table);

    /** The change data feed of these versions, both included. Throws {@link NoHistory} if the server refuses it. */
    FileListing changes(TableRef table, long from, long to);

    /** The files that these versions added and removed. Throws {@link NoHistory} if the server refuses it. */
    FileListing history(TableRef table, long from, long to);
}
