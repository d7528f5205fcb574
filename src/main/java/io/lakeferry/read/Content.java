package io.lakeferry.read;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a file's first bytes show it to be. Each pattern is matched against them as ISO-8859-1, and asks for more than
 * the magic number wherever a line of text could start with that.
 */
public enum Content {
    GZIP("\\x1F\\x8B"),
    ZSTD("\\x28\\xB5\\x2F\\xFD|[\\x50-\\x5F]\\x2A\\x4D\\x18"),
    BZIP2("BZh[1-9](1AY&SY|\\x17rE8P\\x90)"),
    XZ("\\xFD7zXZ\\x00"),
    ZIP("PK(\\x03\\x04|\\x05\\x06)"),
    TAR(".{100}[0-7 ]{6}[0-7 \\x00]{2}.{40}[0-7 ]{6}[0-7 \\x00][ \\x00].{100}\\x00"),
    /** Armor, or a packet with a session key: its tag, length, version, and the cipher or kind of key. */
    PGP(Content.TEXT_START + "-----BEGIN PGP MESSAGE-----"
            + "|(\\x84.|\\x85..|\\xC1[^\\xC0-\\xFF]|\\xC1[\\xC0-\\xDF].)(\\x03.{8}[\\x01\\x02\\x10\\x12\\x19\\x1A]|\\x06[\\x00\\x15\\x21])"
            + "|[\\x8C\\xC3].[\\x04-\\x06][\\x01-\\x30][\\x00-\\x0D]|[\\xA8\\xCA]\\x03PGP"),
    PARQUET("PAR1.{0,16}[\\x00\\x15]"),
    JSON(Content.TEXT_START + "(\\[\\s*)?\\{\\s*(\"[^\"\\r\\n]*\"\\s*:|}\\s*([,\\]{]|\\z))|" + Content.TEXT_START
            + "\\[\\s*(]\\s*\\z|\\[\\s*[\"\\d])"),

    OLD_OFFICE(
            "\\xD0\\xCF\\x11\\xE0",
            "an old Excel workbook (.xls), or a workbook with a password. Save it as .xlsx without a password, or as CSV."),
    SEVEN_ZIP("7z\\xBC\\xAF\\x27\\x1C", "a 7z archive. Unpack it, or pack it as zip."),
    RAR("Rar!\\x1A\\x07", "a RAR archive. Unpack it, or pack it as zip."),
    SPLIT_ZIP("PK\\x07\\x08", "one part of a split zip archive. Pack it as a single zip."),
    OTHER_COMPRESSION(
            "\\x04\\x22\\x4D\\x18|\\x1F\\x9D|\\xFF\\x06\\x00\\x00sNaPpY",
            "compressed with LZ4, Snappy or compress. Unpack it, or use gzip or zstd."),
    PDF("%PDF-\\d\\.\\d\\s", "a PDF document. Ask for the data as CSV or .xlsx."),
    IMAGE("\\x89PNG|\\xFF\\xD8\\xFF|GIF8[79]a.{0,16}\\x00", "an image, not a table."),
    SQLITE("SQLite format 3\\x00", "a SQLite database. Export its table as CSV."),
    AVRO_OR_ORC(
            "Obj\\x01.{1,4}avro\\.|ORC.{0,16}\\x00",
            "an Avro or ORC file. Set stageAs=original and fileFormat to let Databricks read it."),
    PGP_SIGNED(
            Content.TEXT_START
                    + "-----BEGIN PGP (SIGNED|SIGNATURE|PUBLIC|PRIVATE)|\\xA3[\\x01-\\x03].{0,200}[\\x00-\\x08]|[\\x90\\xC4]\\x0D\\x03",
            "a PGP key, signature or signed text, not an encrypted file. Send the data encrypted or plain."),
    HTML(
            Content.TEXT_START
                    + "(?i)(<\\?xml[^>]*>\\s*)?(<!--.*?-->\\s*)?<(!doctype html|html|head|body|table|meta)[\\s>]",
            "an HTML page, such as a server's error page or a report saved for Excel. Download it again, or save it as .xlsx or CSV. If it is delimited text, set format=csv."),
    XML(
            Content.TEXT_START + "<(\\?xml\\s|[\\w:]+\\s+xmlns)",
            "XML, such as a server's error message. Download it again, or save it as .xlsx or CSV. If it is delimited text, set format=csv.");

    /** How many bytes are looked at. */
    public static final int HEAD_BYTES = 1024;

    private static final String TEXT_START = "(\\xEF\\xBB\\xBF)?\\s*+";

    private final Pattern start;
    private final @Nullable String refusal;

    Content(String start) {
        this(start, null);
    }

    Content(String start, @Nullable String refusal) {
        this.start = Pattern.compile(start, Pattern.DOTALL);
        this.refusal = refusal;
    }

    public static Optional<Content> of(byte[] head) {
        String bytes = new String(head, StandardCharsets.ISO_8859_1);
        String text = bytes.startsWith("\u00FF\u00FE") || bytes.startsWith("\u00FE\u00FF")
                ? new String(head, StandardCharsets.UTF_16)
                : bytes;
        return Arrays.stream(values())
                .filter(content ->
                        content.start.matcher(content.isText() ? text : bytes).lookingAt())
                .findFirst();
    }

    public static boolean isParquet(byte[] head) {
        return of(head).equals(Optional.of(PARQUET));
    }

    /** Whether the bytes have a NUL and control characters that no text uses, not even as delimiters. */
    static boolean isBinary(byte[] head) {
        int nuls = 0;
        int controls = 0;
        for (byte b : head) {
            nuls += b == 0 ? 1 : 0;
            controls += (b >= 2 && b <= 8) || (b >= 14 && b <= 25) ? 1 : 0;
        }
        boolean marked = head.length > 3 && ((head[0] & 0xFE) == 0xFE || (head[2] & 0xFF) == 0xFE);
        return !marked && nuls > 0 && controls * 50 > head.length;
    }

    /** Whether delimited text could start in the same way, so that {@code format} overrules it. */
    boolean isText() {
        return this == JSON || this == HTML || this == XML;
    }

    /** What the file is and what to do, if it cannot be read. */
    @Nullable
    String refusal() {
        return refusal;
    }
}
