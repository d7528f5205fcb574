package io.lakeferry.read.parquet;

import io.lakeferry.read.BadFile;
import io.lakeferry.read.ReadOptions;
import io.lakeferry.read.format.Format;
import java.io.InputStream;

/** Parquet. */
public final class ParquetFormat implements Format {
    public ParquetFormat(ReadOptions options) {}

    @Override
    public void read(String name, InputStream in, Members members) {
        throw new BadFile(name
                + " is a Parquet file, whose rows cannot be checked. Set stageAs=original and fileFormat=parquet.");
    }
}
