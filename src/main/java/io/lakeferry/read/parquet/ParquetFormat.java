package io.lakeferry.read.parquet;

import io.lakeferry.read.BadFile;
import io.lakeferry.read.Binding;
import io.lakeferry.read.ReadOptions;
import io.lakeferry.read.format.Field;
import io.lakeferry.read.format.Format;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.io.FileUtils;

/** Parquet as rows of typed cells, for a file inside an archive and for a preview. */
public final class ParquetFormat implements Format {
    static final Map<String, String> CHOICES = Map.of("format", "parquet");

    private final ReadOptions options;

    public ParquetFormat(ReadOptions options) {
        this.options = options;
    }

    @Override
    public void read(String name, InputStream in, Members members) throws IOException {
        // Only its owner may look into this folder, since the file may have been encrypted.
        Path folder = Files.createTempDirectory("lakeferry-");
        try (Engine engine = new Engine()) {
            Path copy = folder.resolve("parquet.scratch");
            Files.copy(in, copy);
            ParquetFile file = ParquetFile.open(engine, name, copy);
            List<Field> fields = Element.fields(file.columns());
            List<Integer> wanted = Binding.of(fields, options.naming(), null).slots().stream()
                    .map(slot -> slot.field().position())
                    .toList();
            if (wanted.isEmpty()) {
                throw new BadFile(name + ": no column is left to load. Check exclude.");
            }
            Survey.of(file, wanted, Set.of());
            try (ParquetRecords records = new ParquetRecords(file, wanted, fields)) {
                members.accept(records);
            }
        } finally {
            FileUtils.deleteQuietly(folder.toFile());
        }
    }
}
