package io.lakeferry.read.text;

import io.lakeferry.read.BadFile;
import io.lakeferry.read.format.Block;
import io.lakeferry.read.format.Blocks;
import io.lakeferry.read.format.Decoded;
import io.lakeferry.read.format.Limits;
import io.lakeferry.read.format.Shown;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.Arrays;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Cuts text into blocks of whole records, counts its lines, and refuses what would make FastCSV misread it. */
final class Splitter implements Blocks {
    private static final int INCOMPLETE = -1;

    private final String name;
    private final Reader in;
    private final Charset charset;
    private final Dialect dialect;
    private final char delimiter;
    private final char quote;
    private final int blockChars;

    /** Blocks keep pointing into this array, so it is replaced and never filled twice. */
    private char[] chars = new char[0];

    private int start;
    private int length;
    private boolean ended;
    private long line;

    /** The line breaks seen so far in the record at hand. */
    private int breaks;

    /** The line of the quote that the record at hand has not closed, or 0. */
    private long openQuoteLine;

    Splitter(String name, Reader text, Charset charset, Dialect dialect, long firstLine, int blockChars) {
        this.name = name;
        this.in = dialect.isMasked() ? new MaskingReader(text, dialect) : text;
        this.charset = charset;
        this.dialect = dialect;
        this.delimiter = dialect.delimiterChar();
        this.quote = dialect.quoteChar();
        this.line = firstLine;
        this.blockChars = blockChars;
    }

    @Override
    public @Nullable Block next() throws IOException {
        while (true) {
            Block block = start < length ? cut() : null;
            if (block != null || (ended && start == length)) {
                return block;
            }
            if (ended) {
                throw BadFile.at(
                        name,
                        openQuoteLine,
                        "a quote opens here and never closes. Mend the file, or set quote=none if quotes are plain text in it, or escape if it writes them as \\\".");
            }
            refill();
        }
    }

    private void refill() throws IOException {
        int kept = length - start;
        int longest = Limits.RECORD_CHARS + 2;
        if (kept >= longest) {
            String limit = "the limit of " + Limits.RECORD_CHARS + " characters for a record";
            throw openQuoteLine > 0
                    ? BadFile.at(
                            name,
                            openQuoteLine,
                            "a quote opens here and does not close within " + limit
                                    + ". Mend the file, or set quote=none if quotes are plain text in it.")
                    : BadFile.at(
                            name, line, "the row is longer than " + limit + ". Check that the file is delimited text.");
        }
        char[] fresh = new char[Math.max(blockChars, Math.min(kept * 2, longest))];
        System.arraycopy(chars, start, fresh, 0, kept);
        chars = fresh;
        start = 0;
        length = kept + IOUtils.read(in, fresh, kept, fresh.length - kept);
        ended = length < fresh.length;
    }

    private @Nullable Block cut() {
        int[] starts = new int[32];
        int[] lines = new int[32];
        long firstLine = line;
        int count = 0;
        starts[0] = start;
        while (start < length && count < Limits.BLOCK_ROWS && start - starts[0] < blockChars) {
            int end;
            try {
                end = endOfRecord();
            } catch (BadFile broken) {
                if (count == 0) {
                    throw broken;
                }
                // The records above it go first. The next call meets it again.
                break;
            }
            if (end == INCOMPLETE) {
                break;
            }
            if (count + 1 == starts.length) {
                starts = Arrays.copyOf(starts, starts.length * 4);
                lines = Arrays.copyOf(lines, starts.length);
            }
            lines[count++] = (int) (line - firstLine);
            starts[count] = end;
            start = end;
            line += breaks + 1;
        }
        return count == 0 ? null : new TextBlock(dialect, chars, starts, lines, count, firstLine);
    }

    private int endOfRecord() {
        char[] text = chars;
        int limit = length;
        breaks = 0;
        openQuoteLine = 0;
        for (int i = nextMark(text, start, limit); i < limit; i = nextMark(text, i + 1, limit)) {
            char c = text[i];
            if (c == '\n') {
                // After a quoted field that holds a lone CR, FastCSV takes an LF for the rest of a CRLF and drops the
                // field. It has no such trouble with a record that ends in CR.
                text[i] = '\r';
                return i + 1;
            } else if (c == '\r') {
                return i + 1 == limit ? endOfText() : i + (text[i + 1] == '\n' ? 2 : 1);
            } else if (c != quote) {
                checkDecoded(i);
            } else if (i == start || text[i - 1] == delimiter) {
                i = closingQuote(i);
                if (i == INCOMPLETE) {
                    return INCOMPLETE;
                }
            }
        }
        return endOfText();
    }

    private int endOfText() {
        return ended ? length : INCOMPLETE;
    }

    private int closingQuote(int opening) {
        char[] text = chars;
        int limit = length;
        openQuoteLine = line + breaks;
        for (int i = nextMark(text, opening + 1, limit); i < limit; i = nextMark(text, i + 1, limit)) {
            char c = text[i];
            if (c == '\r' || (c == '\n' && text[i - 1] != '\r')) {
                breaks++;
            } else if (c != quote) {
                checkDecoded(i);
            } else if (i + 1 < limit && text[i + 1] == quote) {
                i++;
            } else {
                checkEndsField(i + 1);
                openQuoteLine = 0;
                return i;
            }
        }
        return INCOMPLETE;
    }

    private int nextMark(char[] text, int from, int limit) {
        char quoteChar = quote;
        for (int i = from; i < limit; i++) {
            char c = text[i];
            if (c <= '\r' || c == quoteChar || c == Decoded.UNDECODABLE) {
                return i;
            }
        }
        return limit;
    }

    private void checkEndsField(int at) {
        if (at < length && chars[at] != delimiter && chars[at] != '\r' && chars[at] != '\n') {
            checkDecoded(at);
            String opened = openQuoteLine == line + breaks ? "" : " of the field that opens on line " + openQuoteLine;
            throw BadFile.at(
                    name,
                    line + breaks,
                    Shown.value(dialect.unmask(chars, at, at + 1, true)) + " follows the closing quote" + opened
                            + ". A quote inside quotes must be doubled. Check delimiter, or set escape if the file writes \\\", or quote=none if quotes are plain text in it.");
        }
    }

    private void checkDecoded(int at) {
        if (Decoded.isUndecodable(chars, start, at)) {
            throw Decoded.refusal(name, line + breaks, charset);
        }
    }
}
