package io.lakeferry.source.sharing.rows;

import io.lakeferry.source.SourceFile;
import io.lakeferry.source.sharing.client.FileAction;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/**
 * A snapshot's file for readers of plain Parquet. It is fetched when first read.
 *
 * @param path where it is kept from then on
 */
record WholeFile(String address, String name, FileAction action, Supplier<PartMaker> makers, Path path)
        implements SourceFile {
    @Override
    public long size() {
        return action.size();
    }

    @Override
    public long contentSize() {
        return made().toFile().length();
    }

    @Override
    public String stamp() {
        return Long.toString(action.version());
    }

    @Override
    public InputStream open() throws IOException {
        return Files.newInputStream(made());
    }

    @Override
    public boolean hasChanged() {
        return false;
    }

    private synchronized Path made() {
        if (Files.notExists(path)) {
            try (PartMaker maker = makers.get()) {
                maker.writeWhole(action, path);
            } catch (IOException failed) {
                throw FetchAhead.diskFailure(path, failed);
            }
        }
        return path;
    }
}
