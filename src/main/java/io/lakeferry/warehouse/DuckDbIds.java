package io.lakeferry.warehouse;

import static io.lakeferry.warehouse.Statements.eachRow;

import io.lakeferry.table.TableName;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gives DuckDB's tables the lasting id that Delta tables have. It stands in the comment, which goes with a DROP. */
final class DuckDbIds {
    private static final Pattern MARK = Pattern.compile("\\[lakeferry id ([\\w-]+)");

    private final Warehouse warehouse;
    private final Dialect dialect;
    private final boolean readOnly;

    DuckDbIds(Warehouse warehouse, Dialect dialect, boolean readOnly) {
        this.warehouse = warehouse;
        this.dialect = dialect;
        this.readOnly = readOnly;
    }

    /** Marks a table that has no id yet. Call it with the file held open. */
    Optional<String> of(TableName name) {
        return comment(name).map(comment -> {
            Matcher mark = MARK.matcher(comment);
            if (mark.find()) {
                return mark.group(1);
            }
            String id = lostId(name).orElseGet(() -> UUID.randomUUID().toString());
            mark(name, (comment + " [lakeferry id " + id + "]").strip());
            return id;
        });
    }

    void markAsCreated(TableName name) {
        mark(name, "[lakeferry id " + UUID.randomUUID() + " created]");
    }

    boolean isMarkedAsCreated(TableName name) {
        return comment(name).filter(comment -> comment.contains(" created]")).isPresent();
    }

    private void mark(TableName name, String comment) {
        if (!readOnly) {
            warehouse.execute("COMMENT ON TABLE " + dialect.name(name) + " IS " + dialect.literal(comment), r -> true);
        }
    }

    /** Empty when there is no such table. */
    Optional<String> comment(TableName name) {
        return first("SELECT coalesce(comment, '') FROM duckdb_tables() WHERE " + filter(name));
    }

    /** Selects the table's rows in DuckDB's catalog functions. */
    String filter(TableName name) {
        return schemaFilter(name) + " AND lower(table_name) = " + dialect.literal(name.table());
    }

    String schemaFilter(TableName name) {
        return "database_name = " + dialect.literal(Objects.requireNonNull(name.catalog()))
                + " AND lower(schema_name) = " + dialect.literal(Objects.requireNonNull(name.schema()));
    }

    /** A table with rows whose comment was rewritten is still the same table: a new id would double its rows. */
    private Optional<String> lostId(TableName name) {
        if (comment(DuckDb.COPIED_PARTS).isEmpty()) {
            return Optional.empty();
        }
        return first("SELECT table_id FROM " + dialect.name(DuckDb.COPIED_PARTS) + " WHERE table_name = "
                + dialect.literal(name.toString()) + " AND EXISTS (FROM " + dialect.name(name)
                + ") ORDER BY copied_at DESC LIMIT 1");
    }

    private Optional<String> first(String sql) {
        List<String> values = warehouse.query(sql, eachRow(row -> row.getString(1)));
        return values.stream().findFirst();
    }
}
