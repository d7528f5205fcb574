package io.lakeferry.load;

import io.lakeferry.source.Source;
import io.lakeferry.source.Source.Listing;
import io.lakeferry.source.SourceFile;
import io.lakeferry.source.SourceTable;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * One of a source's tables, as the source of a load. It lists itself as one file whose stamp is its schema, so that it
 * can be held, skipped and retried as a file is.
 *
 * @param mayOverwrite whether the user has named this very target, and a mode
 */
record OneTable(SourceTable table, boolean mayOverwrite) implements Source, SourceFile {
    @Override
    public String description() {
        return address();
    }

    @Override
    public Listing list() {
        table.state();
        return new Listing(List.of(this));
    }

    @Override
    public String address() {
        return table.address();
    }

    @Override
    public String name() {
        return address();
    }

    @Override
    public long size() {
        return 0;
    }

    @Override
    public String stamp() {
        String schema = table.state().columns().stream()
                .map(column -> column.name() + " " + column.type())
                .collect(Collectors.joining("\n"));
        return UUID.nameUUIDFromBytes(schema.getBytes(StandardCharsets.UTF_8)).toString();
    }

    @Override
    public InputStream open() {
        throw new IllegalStateException("A table's rows come as a delivery");
    }

    @Override
    public boolean hasChanged() {
        return false;
    }
}
