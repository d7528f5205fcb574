package io.lakeferry.source.sharing;

import io.lakeferry.failure.Causes;
import io.lakeferry.failure.Failure;
import io.lakeferry.failure.StopSignal;
import io.lakeferry.failure.UsageFailure;
import io.lakeferry.source.SourceFile;
import io.lakeferry.source.SourceTable;
import io.lakeferry.source.TablesSource;
import io.lakeferry.source.sharing.client.SharingClient;
import io.lakeferry.source.sharing.rows.SharedTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What an endpoint's share holds, for one run. */
final class SharedTables implements TablesSource {
    private static final Logger LOG = LoggerFactory.getLogger(SharedTables.class);

    /** A look at a table ends with the file that reaches one of these. */
    private static final long BYTES_TO_LOOK_AT = 64L << 20;

    private static final int FILES_TO_LOOK_AT = 100;

    private final Scope scope;
    private final SharingOptions options;
    private final Supplier<SharingClient> clients;
    private final StopSignal stop;
    private @Nullable Path folder;

    SharedTables(Scope scope, SharingOptions options, Supplier<SharingClient> clients, StopSignal stop) {
        this.scope = scope;
        this.options = options;
        this.clients = clients;
        this.stop = stop;
    }

    @Override
    public String description() {
        return scope.toString();
    }

    @Override
    public boolean isOneTable() {
        return scope.table() != null;
    }

    @Override
    public List<SourceTable> tables() {
        return List.copyOf(sharedTables());
    }

    private List<SharedTable> sharedTables() {
        SharingClient client = clients.get();
        return scope.tables(client).stream()
                .map(table -> new SharedTable(
                        client,
                        table,
                        scope.name(table),
                        options.timezone,
                        options.fullRefresh,
                        options.downloads,
                        stop))
                .toList();
    }

    @Override
    public boolean covers(String address) {
        return scope.covers(address);
    }

    @Override
    public int tablesAtOnce() {
        return options.tablesAtOnce;
    }

    @Override
    public Listing list() {
        if (!isOneTable()) {
            throw new UsageFailure(
                    scope + " has several tables. Name one, as SHARE.SCHEMA.TABLE; the shares command lists them.");
        }
        List<SourceFile> all = sharedTables().get(0).files(folder());
        int count = 0;
        for (long bytes = 0; count < Math.min(all.size(), FILES_TO_LOOK_AT) && bytes < BYTES_TO_LOOK_AT; count++) {
            bytes += all.get(count).size();
        }
        if (count < all.size()) {
            LOG.warn("This shows only {} of the table's {} files.", count, all.size());
        }
        return new Listing(all.subList(0, count));
    }

    @Override
    public boolean listsEverything() {
        return false;
    }

    private Path folder() {
        try {
            if (folder == null) {
                folder = Files.createTempDirectory("lakeferry-");
            }
            return folder;
        } catch (IOException unwritable) {
            throw new Failure(
                    "Cannot make a temporary folder: " + Causes.explain(unwritable) + ". Set java.io.tmpdir.",
                    unwritable);
        }
    }

    @Override
    public void close() {
        if (folder != null) {
            FileUtils.deleteQuietly(folder.toFile());
        }
    }
}
