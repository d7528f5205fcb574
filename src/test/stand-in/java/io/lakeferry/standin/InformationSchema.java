package io.lakeferry.standin;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.jdk.javaapi.CollectionConverters;

/** Unity Catalog's views {@code information_schema.tables} and {@code columns}, with their main columns. */
final class InformationSchema {
    private static final String NAME = "table_catalog STRING, table_schema STRING, table_name STRING, ";
    private static final StructType TABLES = StructType.fromDDL(NAME + "table_type STRING, data_source_format STRING");
    private static final StructType COLUMNS = StructType.fromDDL(NAME
            + "column_name STRING, ordinal_position INT, column_default STRING, is_nullable STRING,"
            + " full_data_type STRING");

    private InformationSchema() {}

    /** Gives the statement with a fresh temporary view in the place of each such name. */
    static String resolve(SparkSession session, Tokens tokens) {
        StringBuilder sql = new StringBuilder();
        int copied = 0;
        for (int index = 0; index < tokens.size(); index++) {
            String view = tokens.name(index + 2).toLowerCase(Locale.ROOT);
            if (tokens.name(index).equalsIgnoreCase("information_schema") && view.matches("tables|columns")) {
                boolean qualified = tokens.text(index - 1).equals(".");
                if (qualified && !tokens.name(index - 2).equalsIgnoreCase(Engine.CATALOG)) {
                    throw SqlError.noSuchCatalog(tokens.name(index - 2));
                }
                List<DeltaTarget> tables = tables(session, candidates(tokens));
                (view.equals("tables")
                                ? session.createDataFrame(tableRows(tables), TABLES)
                                : session.createDataFrame(columnRows(tables), COLUMNS))
                        .createOrReplaceTempView("information_schema_" + view);
                sql.append(tokens.between(copied, qualified ? index - 2 : index));
                sql.append(" information_schema_").append(view).append(' ');
                copied = index + 3;
            }
        }
        return sql.append(tokens.between(copied, tokens.size())).toString();
    }

    /** Opening every table is slow, so a plain filter {@code table_name = 'x'} is applied first. */
    private static Predicate<String> candidates(Tokens tokens) {
        List<String> names = IntStream.range(0, tokens.size())
                .filter(index -> tokens.name(index).equalsIgnoreCase("table_name")
                        && tokens.text(index + 1).equals("=")
                        && tokens.text(index + 2).matches("'\\w+'"))
                .mapToObj(index -> tokens.text(index + 2).replace("'", ""))
                .toList();
        boolean plain = IntStream.range(0, tokens.size())
                .noneMatch(index -> tokens.text(index).matches("(?i)OR|NOT|UNION|JOIN|CASE"));
        return plain && !names.isEmpty() ? names::contains : name -> true;
    }

    private static List<DeltaTarget> tables(SparkSession session, Predicate<String> wanted) {
        ExternalCatalog catalog = session.sessionState().catalog().externalCatalog();
        List<DeltaTarget> tables = new ArrayList<>();
        for (String schema : CollectionConverters.asJava(catalog.listDatabases())) {
            for (String table : CollectionConverters.asJava(catalog.listTables(schema))) {
                if (wanted.test(table)
                        && catalog.getTable(schema, table).viewText().isEmpty()) {
                    DeltaTarget.find(session, List.of(schema, table)).ifPresent(tables::add);
                }
            }
        }
        return tables;
    }

    private static List<Row> tableRows(List<DeltaTarget> tables) {
        return tables.stream()
                .map(target -> RowFactory.create(
                        Engine.CATALOG,
                        target.table().database(),
                        target.table().identifier().table(),
                        "MANAGED",
                        "DELTA"))
                .toList();
    }

    private static List<Row> columnRows(List<DeltaTarget> tables) {
        List<Row> rows = new ArrayList<>();
        for (DeltaTarget target : tables) {
            int position = 0;
            for (StructField column : target.schema().fields()) {
                rows.add(RowFactory.create(
                        Engine.CATALOG,
                        target.table().database(),
                        target.table().identifier().table(),
                        column.name(),
                        position++,
                        column.getCurrentDefaultValue().getOrElse(() -> null),
                        column.nullable() ? "YES" : "NO",
                        CharVarcharUtils.getRawTypeString(column.metadata())
                                .getOrElse(() -> column.dataType().catalogString())));
            }
        }
        return rows;
    }
}
