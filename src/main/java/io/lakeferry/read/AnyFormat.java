package io.lakeferry.read;

import io.lakeferry.read.format.Format;
import io.lakeferry.read.json.JsonFormat;
import io.lakeferry.read.pack.Compression;
import io.lakeferry.read.pack.Entries;
import io.lakeferry.read.pack.Layer;
import io.lakeferry.read.pack.Pgp;
import io.lakeferry.read.pack.Tar;
import io.lakeferry.read.pack.Zip;
import io.lakeferry.read.parquet.ParquetFormat;
import io.lakeferry.read.sheet.Workbook;
import io.lakeferry.read.text.TextFormat;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Unwraps a file, and picks the format of what is inside: by content, and where that cannot tell, by name. */
final class AnyFormat implements Format {
    private static final Set<String> JSON_LINES = Set.of("jsonl", "ndjson");

    /** No whole file of these kinds is empty. */
    private static final Set<String> BINARY =
            Set.of("gz", "tgz", "zst", "bz2", "xz", "zip", "tar", "pgp", "gpg", "xlsx", "parquet");

    /** No file of those kinds is shorter, and this many bytes are enough to tell each by its start. */
    private static final int SHORTEST = 13;

    private final ReadOptions options;
    private final int blockChars;

    /** Made for the first encrypted file, and kept for the key that it has unlocked. */
    private @Nullable Pgp pgp;

    AnyFormat(ReadOptions options, int blockChars) {
        this.options = options;
        this.blockChars = blockChars;
    }

    @Override
    public void read(String name, InputStream in, Members members) throws IOException {
        Layer.open(name, in, (file, bytes) -> read(file, bytes, members));
    }

    private void read(Layer layer, InputStream stream, Members members) throws IOException {
        PushbackInputStream in = new PushbackInputStream(stream, Content.HEAD_BYTES);
        byte[] head = in.readNBytes(Content.HEAD_BYTES);
        in.unread(head);
        Content content = Content.of(head)
                .filter(found -> options.format() == null || !found.isText())
                .orElse(null);
        if (content == null) {
            checkIsText(layer, head);
            readText(layer, in, members, false);
            return;
        }
        Layer.Reader inner = (inside, bytes) -> read(inside, bytes, members);
        switch (content) {
            case GZIP, ZSTD, BZIP2, XZ -> Compression.valueOf(content.name()).read(layer, in, inner);
            case TAR -> Tar.read(layer, in, new Entries(layer, options.entries(), inner, members::note));
            case ZIP -> readZip(layer, in, inner, members);
            case PGP -> pgp().read(layer, in, inner, members::note);
            case JSON -> readText(layer, in, members, true);
            case PARQUET -> {
                expect(layer, ReadOptions.Kind.PARQUET);
                new ParquetFormat(options).read(layer.name(), in, members);
            }
            default -> throw new BadFile(layer.name() + " is " + content.refusal());
        }
    }

    private void readZip(Layer layer, InputStream in, Layer.Reader inner, Members members) throws IOException {
        try (Zip zip = Zip.open(layer, in)) {
            if (zip.has("[Content_Types].xml")) {
                expect(layer, ReadOptions.Kind.XLSX);
                Workbook.read(layer.name(), zip, options, blockChars, members);
            } else if (zip.has("mimetype") && zip.has("content.xml")) {
                throw new BadFile(layer.name() + " is an OpenDocument file, such as .ods. Save it as .xlsx or CSV.");
            } else if (zip.has("Index/Document.iwa")) {
                throw new BadFile(layer.name() + " is a document of Apple's Numbers. Export it as .xlsx or CSV.");
            } else {
                zip.read(new Entries(layer, options.entries(), inner, members::note));
            }
        }
    }

    private void checkIsText(Layer layer, byte[] head) {
        if (head.length < SHORTEST && BINARY.contains(layer.extension())) {
            throw new BadFile(layer.name() + " is empty or cut off: no ." + layer.extension()
                    + " file is this short. Get the file again.");
        } else if (options.format() == null
                && options.encoding().equals(StandardCharsets.UTF_8)
                && Content.isBinary(head)) {
            throw new BadFile(
                    layer.name()
                            + " is binary data of no known format. Send it as CSV, JSON, .xlsx or Parquet, or set encoding if it is text.");
        }
    }

    private void readText(Layer layer, InputStream in, Members members, boolean startsAsJson) throws IOException {
        ReadOptions.Kind kind = options.format();
        if (kind == null) {
            kind = JSON_LINES.contains(layer.extension())
                    ? ReadOptions.Kind.JSONL
                    : startsAsJson || layer.extension().equals("json") ? ReadOptions.Kind.JSON : ReadOptions.Kind.CSV;
        }
        switch (kind) {
            case CSV -> new TextFormat(options, blockChars).read(layer.name(), in, members);
            case JSON, JSONL ->
                new JsonFormat(options, blockChars, kind == ReadOptions.Kind.JSONL).read(layer.name(), in, members);
            case XLSX, PARQUET -> throw otherFormat(layer, "text");
        }
    }

    private void expect(Layer layer, ReadOptions.Kind found) {
        if (options.format() != null && options.format() != found) {
            throw otherFormat(layer, found.name().toLowerCase(Locale.ROOT));
        }
    }

    private static BadFile otherFormat(Layer layer, String found) {
        return new BadFile(
                layer.name() + " is " + found + ", which is not what format says. Change format, or leave it out.");
    }

    private Pgp pgp() {
        if (pgp == null) {
            pgp = new Pgp(options);
        }
        return pgp;
    }
}
