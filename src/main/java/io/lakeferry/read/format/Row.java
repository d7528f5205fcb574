package io.lakeferry.read.format;

import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One record's cells, side by side in one array. It is filled again and again, so that reading makes no strings. */
public final class Row {
    /** What the format knows about a cell. Typed dates and booleans are given as PLAIN, in ISO form or as true and false. */
    public enum Kind {
        NULL,
        /** Text that may spell any value. */
        PLAIN,
        /** The same, but it stays empty text when nothing is left of it. */
        QUOTED,
        /** Text in a format that has numbers and booleans of its own, and so is not guessed to be one. */
        STRING,
        /** A number with a decimal point and no grouping, and perhaps an exponent. */
        NUMBER,
        /** A value that cannot be loaded, such as a workbook's #DIV/0!. */
        ERROR
    }

    /** Gives the text of a block's records, for the rejects table. */
    @FunctionalInterface
    public interface Source {
        String text(int record);
    }

    private char[] chars = new char[64];
    private int[] ends = new int[16];
    private Kind[] kinds = new Kind[16];
    private int size;
    private int length;
    private long line;
    private @Nullable Source source;
    private int record;

    /** Empties the row for the record that starts on this line. */
    public void begin(long startLine) {
        line = startLine;
        size = 0;
        length = 0;
        source = null;
    }

    public void source(Source texts, int index) {
        source = texts;
        record = index;
    }

    /** Cells beyond one more than the column limit are dropped: the row is already too wide to load. */
    public void add(Kind kind, char[] from, int offset, int count) {
        if (size == ends.length) {
            if (size > Limits.COLUMNS) {
                return;
            }
            ends = Arrays.copyOf(ends, Math.min(size * 2, Limits.COLUMNS + 1));
            kinds = Arrays.copyOf(kinds, ends.length);
        }
        if (chars.length - length < count) {
            chars = Arrays.copyOf(chars, Math.max(length + count, chars.length * 2));
        }
        System.arraycopy(from, offset, chars, length, count);
        length += count;
        kinds[size] = kind;
        ends[size++] = length;
    }

    /** Text with half a surrogate pair has no UTF-8 form, and becomes an error cell. */
    public void add(Kind kind, String text) {
        boolean broken = text.codePoints().anyMatch(c -> Character.getType(c) == Character.SURROGATE);
        add(broken ? Kind.ERROR : kind, text.toCharArray(), 0, text.length());
    }

    public long line() {
        return line;
    }

    public int size() {
        return size;
    }

    /** The characters of all cells together. */
    public int length() {
        return length;
    }

    public char[] chars() {
        return chars;
    }

    /** A cell past the row's end is NULL. */
    public Kind kind(int cell) {
        return cell < size ? kinds[cell] : Kind.NULL;
    }

    public int start(int cell) {
        return cell == 0 ? 0 : ends[cell - 1];
    }

    public int end(int cell) {
        return ends[cell];
    }

    public String text(int cell) {
        return cell < size ? new String(chars, start(cell), end(cell) - start(cell)) : "";
    }

    /** Where the cell starts without its leading spaces. */
    public int trimmedStart(int cell) {
        int at = start(cell);
        int end = ends[cell];
        while (at < end && isSpace(chars[at])) {
            at++;
        }
        return at;
    }

    /** Where the cell ends without its trailing spaces, given its trimmed start. */
    public int trimmedEnd(int cell, int trimmedStart) {
        int at = ends[cell];
        while (at > trimmedStart && isSpace(chars[at - 1])) {
            at--;
        }
        return at;
    }

    public String trimmed(int cell) {
        if (cell >= size) {
            return "";
        }
        int from = trimmedStart(cell);
        return new String(chars, from, trimmedEnd(cell, from) - from);
    }

    /** Whether the cell holds more than spaces. */
    public boolean isFilled(int cell) {
        return cell < size && trimmedStart(cell) < ends[cell];
    }

    public int filledCells() {
        return (int) IntStream.range(0, size).filter(this::isFilled).count();
    }

    /** The record as the file has it, or its cells with commas between them. */
    public String sourceText() {
        return source != null
                ? source.text(record)
                : IntStream.range(0, size).mapToObj(this::text).collect(Collectors.joining(","));
    }

    private static boolean isSpace(char c) {
        return c <= ' ' ? c == ' ' || c == '\t' : c == '\u00A0';
    }
}
