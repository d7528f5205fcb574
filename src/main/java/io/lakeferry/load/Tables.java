package io.lakeferry.load;

import io.lakeferry.failure.Failure;
import io.lakeferry.table.Column;
import io.lakeferry.table.Lineage;
import io.lakeferry.table.Table;
import io.lakeferry.table.TableName;
import io.lakeferry.warehouse.Warehouse;
import io.lakeferry.warehouse.WarehouseFailure;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates tables, and their schemas where that is allowed. */
final class Tables {
    private static final Logger LOG = LoggerFactory.getLogger(Tables.class);

    private Tables() {}

    static void requireCreatable(Position at, LoadOptions options) {
        if (at.table() == null && !options.createTable) {
            throw new Failure("The table " + at.name() + " does not exist, and createTable=false. Create it first.");
        }
    }

    /** A target as it would be created for these columns. It has no id yet. */
    static Table planned(TableName name, List<Column> columns) {
        Stream<Column> lineage = Stream.of(Lineage.values()).map(Lineage::column);
        return new Table(name, "", Stream.concat(columns.stream(), lineage).toList());
    }

    static void create(Warehouse warehouse, TableName name, List<Column> columns, boolean createSchema) {
        try {
            warehouse.createTable(name, columns);
        } catch (WarehouseFailure failure) {
            if (failure.kind() != WarehouseFailure.Kind.MISSING_SCHEMA) {
                throw new Failure("Cannot create " + name + ". " + failure.getMessage(), failure);
            }
            String schema = name.catalog() + "." + name.schema();
            if (!createSchema) {
                throw new WarehouseFailure(
                        failure.kind(),
                        "The schema " + schema + " does not exist. Create it, or set createSchema=true.",
                        null);
            }
            warehouse.createSchema(name);
            LOG.info("Created schema {}", schema);
            warehouse.createTable(name, columns);
        }
    }
}
