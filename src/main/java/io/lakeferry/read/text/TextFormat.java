package io.lakeferry.read.text;

import io.lakeferry.read.BadFile;
import io.lakeferry.read.ReadOptions;
import io.lakeferry.read.format.Block;
import io.lakeferry.read.format.Blocks;
import io.lakeferry.read.format.Decoded;
import io.lakeferry.read.format.Format;
import io.lakeferry.read.format.Grid;
import io.lakeferry.read.format.Row;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackReader;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.output.StringBuilderWriter;
import org.jspecify.annotations.Nullable;

/** Delimited text. */
public final class TextFormat implements Format {
    private static final int SAMPLE_CHARS = 64 * 1024;

    /** The first line that tells Excel the delimiter. */
    private static final Pattern SEP_LINE = Pattern.compile("(?i)(\"?)sep=([^\"\\r\\n])\\1\\2*(?:\\r\\n?|\\n|$)");

    private static final Pattern FIRST_LINE_HAS_NUL = Pattern.compile("[^\\r\\n\\x00]*+\\x00");

    private final ReadOptions options;
    private final int blockChars;

    public TextFormat(ReadOptions options, int blockChars) {
        this.options = options;
        this.blockChars = blockChars;
    }

    /** The records of well-formed, comma-separated text. An unquoted empty field is null. */
    public static List<List<@Nullable String>> parse(String text) {
        Blocks blocks = new Splitter(
                "staged text",
                new StringReader(text),
                StandardCharsets.UTF_8,
                new Dialect(",", '"', null),
                1,
                text.length() + 1);
        List<List<@Nullable String>> records = new ArrayList<>();
        Row row = new Row();
        try {
            for (Block block = blocks.next(); block != null; block = blocks.next()) {
                for (Block.Cursor cursor = block.open(); cursor.next(row); ) {
                    List<@Nullable String> values = new ArrayList<>();
                    for (int cell = 0; cell < Math.max(1, row.size()); cell++) {
                        values.add(row.kind(cell) == Row.Kind.NULL ? null : row.text(cell));
                    }
                    records.add(values);
                }
            }
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return records;
    }

    @Override
    public void read(String name, InputStream in, Members members) throws IOException {
        Decoded decoded = Decoded.of(in, options.encoding());
        Charset charset = decoded.charset();
        Reader text = decoded.text();
        String sample = sample(text);
        if (FIRST_LINE_HAS_NUL.matcher(sample).lookingAt()) {
            throw BadFile.at(
                    name,
                    1,
                    "the bytes are not " + charset.name()
                            + " text. If the file is text at all, set encoding, such as encoding=UTF-16LE.");
        }
        String delimiter = options.delimiter();
        long line = 1;
        Matcher sep = SEP_LINE.matcher(sample);
        if (sep.lookingAt() && !Objects.equals(options.quote(), sep.group(2).charAt(0))) {
            delimiter = Objects.requireNonNullElse(delimiter, sep.group(2));
            sample = sample.substring(sep.end());
            line++;
        }
        int skipRows = Objects.requireNonNullElse(options.skipRows(), 0);
        if (skipRows > 0) {
            text = skipLines(joined(sample, text), skipRows);
            sample = sample(text);
            line += skipRows;
        }
        Dialect dialect = new Dialect(
                delimiter != null ? delimiter : Delimiters.find(name, sample, options),
                options.quote(),
                options.escape());
        // A small file gets a small buffer.
        int size = sample.length() < SAMPLE_CHARS / 2 ? Math.min(blockChars, sample.length() + 1) : blockChars;
        Splitter splitter = new Splitter(name, joined(sample, text), charset, dialect, line, size);
        Map<String, String> choices = new LinkedHashMap<>();
        choices.put("format", "csv");
        choices.put("delimiter", dialect.delimiter().equals("\t") ? "tab" : dialect.delimiter());
        choices.put("encoding", charset.name());
        members.accept(new Grid(
                new Grid.Origin(name, line - skipRows, dialect.delimiter().equals(","), false, choices),
                splitter,
                options));
    }

    private static String sample(Reader text) throws IOException {
        StringBuilderWriter sample = new StringBuilderWriter();
        IOUtils.copyLarge(text, sample, 0, SAMPLE_CHARS, new char[1024]);
        return sample.toString();
    }

    private static Reader joined(String sample, Reader rest) throws IOException {
        PushbackReader text = new PushbackReader(rest, sample.length() + 1);
        text.unread(sample.toCharArray());
        return text;
    }

    /** Lines, not records: what stands above a table may hold stray quotes. */
    private static Reader skipLines(Reader text, int count) throws IOException {
        PushbackReader rest = new PushbackReader(text);
        int c = rest.read();
        for (int left = count; left > 0 && c >= 0; ) {
            int next = rest.read();
            if (c == '\n' || (c == '\r' && next != '\n')) {
                left--;
            }
            c = next;
        }
        if (c >= 0) {
            rest.unread(c);
        }
        return rest;
    }
}
