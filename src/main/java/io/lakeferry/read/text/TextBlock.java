package io.lakeferry.read.text;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.RecordType;
import io.lakeferry.read.format.Block;
import io.lakeferry.read.format.Decoded;
import io.lakeferry.read.format.Row;
import java.io.CharArrayReader;
import java.util.Iterator;

/** Whole records of delimited text, parsed by whichever thread walks them. */
final class TextBlock implements Block, Row.Source {
    /** Below this a copy of the text is cheaper than the buffer that FastCSV takes for a reader. */
    private static final int SMALL_CHARS = 8192;

    private final Dialect dialect;
    private final char[] chars;

    /** Where each record starts, and then where the last one ends. */
    private final int[] starts;

    /** Each record's line, counted from the first one's. */
    private final int[] lines;

    private final int count;
    private final long firstLine;

    TextBlock(Dialect dialect, char[] chars, int[] starts, int[] lines, int count, long firstLine) {
        this.dialect = dialect;
        this.chars = chars;
        this.starts = starts;
        this.lines = lines;
        this.count = count;
        this.firstLine = firstLine;
    }

    @Override
    public Cursor open() {
        return new Parser();
    }

    @Override
    public int chars() {
        return starts[count] - starts[0];
    }

    @Override
    public String text(int record) {
        int end = starts[record + 1];
        while (end > starts[record] && (chars[end - 1] == '\r' || chars[end - 1] == '\n')) {
            end--;
        }
        return dialect.unmask(chars, starts[record], end, true);
    }

    private final class Parser extends CsvCallbackHandler<Row> implements Cursor {
        private final boolean masked = dialect.isMasked();
        private final CsvReader.CsvReaderBuilder builder = CsvReader.builder()
                .fieldSeparator(dialect.delimiterChar())
                .quoteCharacter(dialect.quoteChar())
                // Comments are off, but the character must still differ from the other two.
                .commentCharacter(Decoded.UNDECODABLE)
                .skipEmptyLines(false)
                .allowExtraFields(true)
                .allowMissingFields(true);
        private final Iterator<Row> records = (chars() < SMALL_CHARS
                        ? builder.build(this, new String(chars, starts[0], chars()))
                        : builder.build(this, new CharArrayReader(chars, starts[0], chars())))
                .iterator();
        private Row row = new Row();
        private int index;

        @Override
        public boolean next(Row target) {
            if (index == count) {
                return false;
            }
            row = target;
            row.begin(firstLine + lines[index]);
            row.source(TextBlock.this, index++);
            records.next();
            return true;
        }

        @Override
        protected void addField(char[] buffer, int offset, int length, boolean quoted) {
            Row.Kind kind = quoted ? Row.Kind.QUOTED : length == 0 ? Row.Kind.NULL : Row.Kind.PLAIN;
            if (masked && hasMask(buffer, offset, offset + length)) {
                row.add(kind, dialect.unmask(buffer, offset, offset + length, false));
            } else {
                row.add(kind, buffer, offset, length);
            }
        }

        private static boolean hasMask(char[] buffer, int from, int to) {
            for (int i = from; i < to; i++) {
                if (Dialect.isMask(buffer[i])) {
                    return true;
                }
            }
            return false;
        }

        @Override
        protected Row buildRecord() {
            return row;
        }

        @Override
        protected RecordType getRecordType() {
            return RecordType.DATA;
        }

        @Override
        protected int getFieldCount() {
            return row.size();
        }

        @Override
        protected void beginRecord(long line) {}

        @Override
        protected void setComment(char[] buffer, int offset, int length) {}

        @Override
        protected void setEmpty() {}
    }
}
