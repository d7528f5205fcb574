package io.lakeferry.read.json;

import io.lakeferry.read.BadFile;
import io.lakeferry.read.format.Decoded;
import io.lakeferry.read.format.Limits;
import io.lakeferry.read.format.Shown;
import java.io.IOException;
import java.util.Arrays;
import org.apache.commons.io.IOUtils;

/**
 * Cuts a text into lines or JSON values, and counts its lines. Each piece is then parsed alone, so that a bad one can be
 * set aside with its text, and none can outgrow the limit.
 */
final class JsonText {
    static final int END = -1;

    private static final int FIRST_CHARS = 32 * 1024;

    private final String name;
    private final Decoded in;
    private char[] chars = new char[FIRST_CHARS];
    private int start;
    private int at;
    private int length;
    private long line = 1;
    private long startLine;
    private boolean afterReturn;

    JsonText(String name, Decoded in) {
        this.name = name;
        this.in = in;
    }

    /** Holds the piece taken last, until the next call that moves on. */
    char[] chars() {
        return chars;
    }

    int start() {
        return start;
    }

    int size() {
        return at - start;
    }

    long startLine() {
        return startLine;
    }

    String piece() {
        return new String(chars, start, size());
    }

    /** As much of the line ahead as has been read. */
    String lineAhead() {
        return new String(chars, at, length - at).lines().findFirst().orElse("");
    }

    /** Passes over white space, and gives the character after it. Files that were joined keep their byte-order marks. */
    int peek() throws IOException {
        for (start = at; at < length || fill(); start = ++at) {
            char c = chars[at];
            if (c != ' ' && c != '\n' && c != '\r' && c != '\t' && c != '\uFEFF') {
                afterReturn = false;
                return c;
            }
            countLine(c);
        }
        return END;
    }

    boolean skip(char mark) throws IOException {
        boolean found = peek() == mark;
        at += found ? 1 : 0;
        return found;
    }

    void expect(char mark) throws IOException {
        if (!skip(mark)) {
            throw unexpected(String.valueOf(mark));
        }
    }

    BadFile unexpected(String wanted) throws IOException {
        return peek() == END
                ? cutOff(line)
                : BadFile.at(
                        name,
                        line,
                        "the JSON has " + Shown.value(lineAhead()) + " where " + wanted
                                + " should stand. Mend the file, or set format=csv if it is delimited text.");
    }

    void takeLine() throws IOException {
        startLine = line;
        while (at < length || fill()) {
            char[] text = chars;
            int i = at;
            while (i < length && text[i] > '\r' && text[i] != Decoded.UNDECODABLE) {
                i++;
            }
            at = i;
            if (i < length) {
                if (text[i] == '\n' || text[i] == '\r') {
                    return;
                }
                checkDecoded();
                at++;
            }
        }
    }

    /** Takes as far as brackets and quotes say that a value goes. */
    void takeValue() throws IOException {
        int first = peek();
        startLine = line;
        if (first == END || ",:]}".indexOf(first) >= 0) {
            throw unexpected("a value");
        }
        if (first == '{' || first == '[' || first == '"') {
            takeEnclosed();
        } else {
            while ((at < length || fill()) && ",]} \t\r\n".indexOf(chars[at]) < 0) {
                at++;
            }
        }
    }

    private void takeEnclosed() throws IOException {
        int depth = 0;
        do {
            char c = take();
            switch (c) {
                case '"' -> takeString();
                case '{', '[' -> depth++;
                case '}', ']' -> depth--;
                default -> {}
            }
            countLine(c);
        } while (depth > 0);
    }

    private void takeString() throws IOException {
        for (char c = take(); c != '"'; c = take()) {
            if (c == '\\') {
                take();
            } else if (c == '\n') {
                throw BadFile.at(name, line, "a quote does not close on its line. Mend the file.");
            }
        }
    }

    private char take() throws IOException {
        if (at == length && !fill()) {
            throw cutOff(startLine);
        }
        checkDecoded();
        return chars[at++];
    }

    private BadFile cutOff(long where) {
        return BadFile.at(
                name, where, "the JSON is cut off: the file ends before all of it is closed. Get the whole file.");
    }

    private void checkDecoded() {
        if (Decoded.isUndecodable(chars, start, at)) {
            throw Decoded.refusal(name, line, in.charset());
        }
    }

    private void countLine(char c) {
        line += c == '\r' || (c == '\n' && !afterReturn) ? 1 : 0;
        afterReturn = c == '\r';
    }

    /** Reads on, and keeps the piece at hand. */
    private boolean fill() throws IOException {
        length -= start;
        if (length > Limits.RECORD_CHARS) {
            throw BadFile.at(
                    name,
                    startLine,
                    "the record is longer than the limit of " + Limits.RECORD_CHARS
                            + " characters. If it is an object that holds the rows in an array, set jsonRows to that key.");
        }
        System.arraycopy(chars, start, chars, 0, length);
        start = 0;
        at = length;
        if (length * 2 > chars.length) {
            chars = Arrays.copyOf(chars, Math.min(chars.length * 2, Limits.RECORD_CHARS + 1));
        }
        length += IOUtils.read(in.text(), chars, length, chars.length - length);
        return at < length;
    }
}
