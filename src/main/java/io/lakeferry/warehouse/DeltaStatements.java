package io.lakeferry.warehouse;

import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnChange;
import io.lakeferry.table.ColumnType;
import io.lakeferry.table.Lineage;
import io.lakeferry.table.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The statements that create, alter and overwrite Delta tables, with the table features that each needs. */
record DeltaStatements(Dialect sql) {
    static final String OWN_MARK = "lakeferry.created";

    private static final int COLUMNS_WITH_STATISTICS = 32;
    private static final Pattern NEEDS_MAPPING = Pattern.compile("[ ,;{}()\\n\\t=]");

    String createTable(TableName name, List<Column> columns, @Nullable Column clusterBy) {
        Map<String, String> properties = new TreeMap<>(Map.of(OWN_MARK, "true"));
        if (columns.stream()
                .anyMatch(column -> NEEDS_MAPPING.matcher(column.name()).find())) {
            properties.put("delta.columnMapping.mode", "name");
        }
        // A clustering column must have statistics.
        int upToClustering = clusterBy == null ? 0 : leaves(columns.subList(0, columns.indexOf(clusterBy) + 1));
        if (upToClustering > COLUMNS_WITH_STATISTICS) {
            properties.put("delta.dataSkippingNumIndexedCols", Integer.toString(upToClustering));
        }
        return sql.createTable(name, columns) + " USING DELTA"
                + (clusterBy == null ? "" : " CLUSTER BY (" + sql.identifier(clusterBy.name()) + ")") + " "
                + properties(properties);
    }

    /** Delta counts each field of a struct as a column. */
    private static int leaves(List<Column> columns) {
        return columns.stream()
                .map(Column::type)
                .mapToInt(type -> type.shape() == ColumnType.Shape.STRUCT ? leaves(type.members()) : 1)
                .sum();
    }

    List<String> alter(TableName name, List<ColumnChange> changes) {
        String alter = "ALTER TABLE " + sql.name(name) + " ";
        Map<String, String> features = new TreeMap<>();
        List<String> statements = new ArrayList<>();
        List<Column> added = new ArrayList<>();
        for (ColumnChange change : changes) {
            Column column = change.column();
            if (column.type().name().contains(ColumnType.TIMESTAMP_NTZ.name())) {
                features.put("delta.feature.timestampNtz", "supported");
            }
            if (change.before() == null) {
                added.add(column);
            } else {
                features.put("delta.enableTypeWidening", "true");
                statements.add(sql.widen(name, column));
            }
        }
        if (!features.isEmpty()) {
            statements.add(0, alter + "SET " + properties(features));
        }
        if (!added.isEmpty()) {
            statements.add(alter + "ADD COLUMNS (" + Dialect.join(added, ", ", sql::definition) + ")");
        }
        return statements;
    }

    private String properties(Map<String, String> values) {
        return "TBLPROPERTIES ("
                + Dialect.join(
                        List.copyOf(values.entrySet()),
                        ", ",
                        entry -> sql.literal(entry.getKey()) + " = " + sql.literal(entry.getValue()))
                + ")";
    }

    String overwrite(Transfer transfer) {
        if (transfer.names().isEmpty()) {
            // A plain DELETE would still work, if it ran late, after the scratch table is gone.
            return "MERGE INTO " + sql.name(transfer.table()) + " USING " + sql.name(transfer.scratch())
                    + " ON false WHEN NOT MATCHED BY SOURCE THEN DELETE";
        }
        return "INSERT OVERWRITE " + sql.allRowsInto(transfer);
    }

    /** One source row for each address deletes that file's rows. The others match nothing, and are inserted. */
    String overwriteFiles(Transfer transfer, List<String> addresses) {
        List<String> columns = transfer.names();
        return "MERGE INTO " + sql.name(transfer.table()) + " AS t\nUSING (SELECT "
                + Dialect.join(columns, "", column -> sql.identifier(column) + ", ")
                + "CAST(NULL AS STRING) AS _lakeferry_old FROM " + sql.name(transfer.scratch())
                + "\nUNION ALL SELECT " + "NULL, ".repeat(columns.size()) + "explode(array(" + sql.literals(addresses)
                + "))) AS s\nON t." + Lineage.SOURCE_FILE.column().name()
                + " = s._lakeferry_old\nWHEN MATCHED THEN DELETE"
                + (columns.isEmpty()
                        ? ""
                        : "\nWHEN NOT MATCHED AND s._lakeferry_old IS NULL THEN " + sql.insertFromSource(columns));
    }
}
