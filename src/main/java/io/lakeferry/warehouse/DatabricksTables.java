package io.lakeferry.warehouse;

import static io.lakeferry.warehouse.Statements.eachRow;

import io.lakeferry.failure.Failure;
import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import io.lakeferry.table.Table;
import io.lakeferry.table.TableName;
import io.lakeferry.table.WholeType;
import io.lakeferry.warehouse.Warehouse.ResultReader;
import io.lakeferry.warehouse.WarehouseFailure.Kind;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Asks Databricks what a table is. No one statement tells it all. */
record DatabricksTables(Warehouse warehouse, Dialect dialect) {
    private static final Pattern OWN = Pattern.compile(Pattern.quote(DeltaStatements.OWN_MARK) + "\\W+true");

    private record Detail(String id, boolean isOwn) {}

    Optional<String> id(TableName name) {
        return detail(name).map(Detail::id);
    }

    Optional<Table> describe(TableName name) {
        return detail(name).map(detail -> new Table(name, detail.id(), columns(name), detail.isOwn()));
    }

    private Optional<Detail> detail(TableName name) {
        Optional<Detail> detail = unlessMissing(
                        "DESCRIBE DETAIL " + dialect.name(name),
                        row -> new Detail(
                                Objects.toString(row.getString("id"), ""),
                                OWN.matcher(String.valueOf(row.getString("properties")))
                                        .find()))
                .stream()
                .findFirst();
        if (detail.filter(found -> found.id().isEmpty()).isPresent()) {
            throw new Failure(name + " is not a Delta table, and COPY INTO loads no other kind.");
        }
        return detail;
    }

    /** The information schema has what DESCRIBE may leave out: NOT NULL, and the length of a VARCHAR. */
    List<Column> columns(TableName name) {
        Map<String, Column> declared = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        declaredColumns(name).forEach(column -> declared.put(column.name(), column));
        List<Column> columns = new ArrayList<>();
        for (Column described : warehouse.query("DESCRIBE TABLE " + dialect.name(name), DatabricksTables::described)) {
            Column asDeclared = declared.getOrDefault(described.name(), described);
            boolean bothText = described.type().equals(ColumnType.STRING)
                    && asDeclared.type().kind() == ColumnType.Kind.STRING;
            columns.add(new Column(
                    described.name(),
                    bothText ? asDeclared.type() : wholeType(name, described),
                    asDeclared.nullable()));
        }
        return columns;
    }

    private static List<Column> described(ResultSet rows) throws SQLException {
        List<Column> columns = new ArrayList<>();
        // Sections on partitioning and clustering follow the columns, under a row without a type.
        while (rows.next() && !Objects.requireNonNullElse(rows.getString(2), "").isBlank()) {
            columns.add(new Column(rows.getString(1), ColumnType.parse(rows.getString(2))));
        }
        return columns;
    }

    private ColumnType wholeType(TableName name, Column described) {
        return WholeType.of(
                described.type(),
                dialect.identifier(described.name()),
                " FROM " + dialect.name(name),
                query ->
                        warehouse.query(query, eachRow(row -> row.getString(1))).get(0));
    }

    /** Only Unity Catalog has an information schema. Elsewhere COPY itself refuses what does not fit. */
    private List<Column> declaredColumns(TableName name) {
        String catalog = Objects.requireNonNull(name.catalog());
        if (catalog.equals("hive_metastore")) {
            return List.of();
        }
        String sql = "SELECT column_name, full_data_type, is_nullable FROM " + dialect.identifier(catalog)
                + ".information_schema.columns WHERE table_schema = "
                + dialect.literal(Objects.requireNonNull(name.schema()))
                + " AND table_name = " + dialect.literal(name.table());
        return unlessMissing(
                sql,
                row -> new Column(
                        row.getString(1),
                        ColumnType.parse(row.getString(2)),
                        row.getString(3).equals("YES")));
    }

    /** No rows if the warehouse says that what the query reads does not exist. */
    private <T> List<T> unlessMissing(String sql, ResultReader<T> rowReader) {
        try {
            return warehouse.query(sql, eachRow(rowReader));
        } catch (WarehouseFailure failure) {
            if (failure.kind() == Kind.MISSING_TABLE || failure.kind() == Kind.MISSING_SCHEMA) {
                return List.of();
            }
            throw failure;
        }
    }
}
