package io.lakeferry.warehouse;

import io.lakeferry.failure.Causes;
import io.lakeferry.failure.Failure;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.component.sql.SqlConstants;
import org.apache.camel.util.function.Suppliers;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs copies through the route in {@code copy-into.yaml}, whose comments describe these headers. */
public final class CopyRoute {
    private static final Logger LOG = LoggerFactory.getLogger(CopyRoute.class);

    static final String TABLE = "LakeferryTable";
    static final String BATCH_ID = "LakeferryBatchId";
    static final String SELECT = "LakeferrySelect";
    static final String LOCATION = "LakeferryLocation";
    static final String FILE_FORMAT = "LakeferryFileFormat";
    static final String FILES = "LakeferryFiles";
    static final String FORMAT_OPTIONS = "LakeferryFormatOptions";
    static final String COPY_OPTIONS = "LakeferryCopyOptions";

    private final Supplier<ProducerTemplate> routes;
    private final Warehouse warehouse;

    public CopyRoute(CamelContext context, Warehouse warehouse) {
        this.routes = Suppliers.memorize(context::createProducerTemplate);
        this.warehouse = warehouse;
    }

    /** The rows that the warehouse reported: 0 when it had loaded these parts before. */
    public long run(Copy copy) {
        long rows = warehouse.copy(copy, this::send);
        LOG.debug("Copied {} rows into {} from {}", rows, copy.table(), copy.parts());
        return rows;
    }

    /** The statement that the route builds, without its SAS. Only for a warehouse opened for a dry run. */
    public String preview(Copy copy) {
        try {
            send(warehouse.routeHeaders(copy));
        } catch (RouteDataSource.Withheld withheld) {
            return withheld.statement();
        }
        throw new IllegalStateException("The copy-into route ran during a dry run");
    }

    private long send(Map<String, Object> headers) {
        Exchange done = routes.get()
                .send("direct:copy-into", exchange -> exchange.getMessage().setHeaders(new HashMap<>(headers)));
        Exception thrown = done.getException();
        if (thrown != null) {
            throw Causes.find(thrown, Failure.class)
                    .orElseGet(() -> new Failure("The copy-into route failed: " + Causes.explain(thrown), thrown));
        }
        return reportedRows(done.getMessage());
    }

    /** Databricks answers with a row, DuckDB with an update count. */
    private static long reportedRows(Message reply) {
        if (reply.getBody() instanceof List<?> rows
                && rows.size() == 1
                && rows.get(0) instanceof Map<?, ?> row
                && row.get("num_affected_rows") instanceof Number count) {
            return count.longValue();
        }
        if (reply.getHeader(SqlConstants.SQL_UPDATE_COUNT) instanceof Number count) {
            return count.longValue();
        }
        throw new Failure("The copy-into route gave no row count. Keep its sql step last, and let its errors pass.");
    }
}
