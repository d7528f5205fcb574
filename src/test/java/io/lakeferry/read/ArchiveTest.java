package io.lakeferry.read;

import static io.lakeferry.read.Packing.archive;
import static io.lakeferry.read.Packing.joined;
import static io.lakeferry.read.Packing.pack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.read.format.Limits;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.io.input.BrokenInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArchiveTest {
    private static final String CSV = "id,v\n1,a\n2,b\n";
    private static final String TABLE = "id BIGINT, v STRING / 1|a / 2|b";

    private static Batch read(String extension, byte[] file, String... options) {
        return Batch.with(options).named(extension).readBytes(file);
    }

    @ParameterizedTest
    @ValueSource(strings = {"gz", "zst", "bz2", "xz", "zip", "tar"})
    void readsWhatIsPackedAsIfItWereNot(String kind) throws IOException {
        assertThat(read("dat", pack(kind, CSV)).outcome().get(3))
                .isEqualTo(Batch.with().read(CSV).values());
        assertThat(read(kind, pack(kind, CSV), "format=csv").result().digest())
                .isEqualTo(Batch.with().read(CSV).result().digest());
    }

    @ParameterizedTest
    @ValueSource(strings = {"gz", "zst", "bz2", "xz"})
    void readsEveryStreamOfAFile(String kind) throws IOException {
        assertThat(read(kind, joined(pack(kind, "id,v\n1,"), pack(kind, "a\n2,b\n")))
                        .table())
                .isEqualTo(TABLE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"gz", "zst", "bz2", "xz", "zip", "tar"})
    void loadsNothingOfAFileThatIsCutOffOrGoesOn(String kind) throws IOException {
        byte[] whole = pack(kind, CSV);
        for (int length = 0; length < whole.length; length++) {
            assertThat(read(kind, Arrays.copyOf(whole, length), "maxRejects=9").refusal())
                    .startsWith("a." + kind);
        }
        assertThat(read(kind, joined(whole, "3,c\n")).refusal()).contains("cut off or damaged");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gz", "zst", "bz2", "xz", "zip"})
    void loadsNoOtherRowsFromAnAlteredFile(String kind) throws IOException {
        byte[] whole =
                kind.equals("zip") ? archive(kind, "m.csv", "id,v\n1,a\n", "n.csv", "id,v\n2,b\n") : pack(kind, CSV);
        for (int bit = 0; bit < whole.length * 8; bit += 3) {
            byte[] altered = whole.clone();
            altered[bit / 8] ^= (byte) (1 << (bit % 8));
            Batch batch = read(kind, altered, "maxRejects=9");
            assertThat(batch.loaded()).as("bit %d", bit).isEqualTo(batch.failures.isEmpty() ? TABLE : "");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"zip", "tar"})
    void readsTheFilesOfAnArchive(String kind) throws IOException {
        byte[] file = archive(
                kind,
                "x/",
                "",
                "./x/m.csv",
                "id,v\n1,a\n",
                "__MACOSX/x/m.csv",
                "\0\5",
                "x/.DS_Store",
                "\0",
                "n.jsonl.gz",
                pack("gz", "{\"v\":\"b\",\"id\":2}"));
        assertThat(read(kind, file).table()).isEqualTo(TABLE);
        assertThat(read(kind, file).notes()).contains("__MACOSX/x/m.csv", ".DS_Store");
        assertThat(read(kind, archive(kind, "m.csv", CSV, "x/n.csv", "id,v\n3\n"))
                        .refusal())
                .startsWith("a." + kind + "/x/n.csv, line 2");
        assertThat(read(kind, joined(file, file)).refusal()).contains("damaged");

        byte[] mixed = archive(kind, "x/m.csv", CSV, "README", "Dear all,\nthe data\n");
        assertThat(read(kind, mixed).refusal()).contains("/README", "differ", "entries");
        assertThat(read(kind, mixed, "entries=m*.CSV").table()).isEqualTo(TABLE);
        assertThat(read(kind, mixed, "entries=*.txt").refusal()).contains("x/m.csv");
    }

    @Test
    void unpacksLayerAfterLayer() throws IOException {
        assertThat(read("tgz", pack("gz", pack("tar", CSV))).table()).isEqualTo(TABLE);
        assertThat(read(
                                "zip",
                                archive(
                                        "zip",
                                        "b.xlsx",
                                        Book.column(Book.number(1)).bytes()))
                        .table())
                .isEqualTo("v BIGINT / 1");
        assertThat(read("jsonl.gz", pack("gz", "oops\n{\"a\":1}"), "maxRejects=1")
                        .table())
                .isEqualTo("a BIGINT / 1");
    }

    @Test
    void tellsABrokenConnectionFromDamage() throws IOException {
        byte[] start = Arrays.copyOf(pack("tar", CSV.repeat(1000)), 5000);
        Input input = Batch.input(
                "a.tar",
                () -> new SequenceInputStream(
                        new ByteArrayInputStream(start),
                        new BrokenInputStream(() -> new IOException("Connection reset"))));
        RowSink sink = (bytes, length) -> {};
        assertThatThrownBy(() -> new BatchReader(new ReadOptions(), Destination.of(null), Map.of())
                        .read(input, 0, null, sink, sink))
                .hasMessage("a.tar cannot be read: Connection reset.");
    }

    @Test
    void namesItsLimits() throws IOException {
        byte[] nested = Packing.bytes(CSV);
        for (int i = 0; i <= Limits.LAYERS; i++) {
            assertThat(read("gz", nested).table()).isEqualTo(TABLE);
            nested = pack("gz", nested);
        }
        assertThat(read("gz", nested).refusal()).contains(Limits.LAYERS + " layers");

        Object[] entries = IntStream.rangeClosed(0, Limits.MEMBERS)
                .boxed()
                .flatMap(i -> Stream.of(".h" + i, ""))
                .toArray();
        assertThat(read("zip", archive("zip", entries)).refusal()).contains(Limits.MEMBERS + " entries");

        ByteArrayOutputStream bomb = new ByteArrayOutputStream();
        try (OutputStream out = Packing.compressing("zst", bomb)) {
            byte[] spaces = Packing.bytes(" ".repeat(1_000_000));
            for (int i = 0; i < 200; i++) {
                out.write(spaces);
            }
        }
        assertThat(read("json.zst", bomb.toByteArray()).refusal()).contains(Limits.EXPANSION + " times");
    }

    @ParameterizedTest
    @ValueSource(strings = {"PK", "PAR1", "BZh9", "ORC", "Rar!", "%PDF", "Épée", "[id]", "{id}", "<id>", "GIF89a", "£"})
    void readsTextThatStartsLikeAMagicNumber(String name) {
        assertThat(Batch.with().read(name + ",v\n1,a\n").result().rows()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            \u00D0\u00CF\u0011\u00E0\u00A1    | .xls
            7z\u00BC\u00AF'\u001Cx            | 7z
            Rar!\u001A\u0007x                 | RAR
            %PDF-1.7 x                        | PDF
            <!DOCTYPE html><html>             | HTML
            <?xml version="1.0"?><Error>      | XML
            x\u0002\u0000\u0003\u0004x        | binary data
            """)
    void saysWhatAFileIsThatItCannotRead(String start, String what) {
        assertThat(read("csv", start.getBytes(StandardCharsets.ISO_8859_1)).refusal())
                .startsWith("a.csv is")
                .contains(what);
    }

    @Test
    void saysWhatAZipIsThatItCannotRead() throws IOException {
        assertThat(read("ods", archive("zip", "mimetype", "x", "content.xml", "<a/>"))
                        .refusal())
                .contains("OpenDocument");
        byte[] locked = pack("zip", CSV);
        locked[new String(locked, StandardCharsets.ISO_8859_1).indexOf("PK\1\2") + 8] |= 1;
        assertThat(read("zip", locked).refusal()).contains("password");
    }

    @Test
    void spellsOutWhatItFound() {
        String text = "sep=\t\nReport\n\nday\tsum\n25.04.2026\t7,25\n03.04.2026\t1.234\n";
        Batch found = Batch.with().read(text);
        assertThat(found.result().choices())
                .hasToString("{format=csv, delimiter=tab, encoding=UTF-8, skipRows=2, header=true}");
        assertThat(found.ready.choices()).hasToString("{dateFormat=dd/MM/yyyy, decimalSeparator=comma}");
        String[] options = Stream.of(found.result().choices(), found.ready.choices())
                .flatMap(choices -> choices.entrySet().stream())
                .map(Object::toString)
                .toArray(String[]::new);
        assertThat(Batch.with(options).read(text).table()).isEqualTo(found.table());
    }

    @Test
    void refusesATarHeaderPastItsLimit() throws IOException {
        TarArchiveEntry longName = new TarArchiveEntry("././@LongLink", TarConstants.LF_GNUTYPE_LONGNAME);
        longName.setSize(Limits.TAR_HEADER_BYTES);
        byte[] header = new byte[512];
        longName.writeEntryHeader(header);
        assertThat(read("tar", joined(header, "x".repeat(2 * Limits.TAR_HEADER_BYTES)))
                        .refusal())
                .contains(Limits.TAR_HEADER_BYTES + " bytes");
        assertThat(read("tar", pack("tar", "id,v\n1," + "x".repeat(2 * Limits.TAR_HEADER_BYTES)))
                        .result()
                        .rows())
                .isEqualTo(1);
    }
}
