package io.lakeferry.read.json;

import io.lakeferry.read.BadFile;
import io.lakeferry.read.format.Shown;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the records: one on each line, objects one after another, or the items of arrays. */
final class JsonLayout {
    /** The start of an array, of an object that goes on below, or of objects with no line break between them. */
    private static final Pattern NOT_LINES = Pattern.compile("^\\[|[{\\[,]\\s*$|}\\s*\\{\\s*\"");

    private static final int MOST_SKIPPED_KEYS = 100;

    private final String name;
    private final JsonText text;
    private final List<String> path;
    private final boolean lines;
    private final Set<String> skippedKeys = new LinkedHashSet<>();
    private boolean inArray;
    private boolean hadArray;

    JsonLayout(String name, JsonText text, @Nullable String jsonRows) throws IOException {
        this.name = name;
        this.text = text;
        path = jsonRows == null ? List.of() : List.of(jsonRows.split("\\.", -1));
        text.peek();
        lines = path.isEmpty() && !NOT_LINES.matcher(text.lineAhead()).find();
    }

    /** Whether a record ends with its line, so that broken JSON in one leaves the others whole. */
    boolean isLines() {
        return lines;
    }

    boolean hadArray() {
        return hadArray;
    }

    /** The keys beside the array that {@code jsonRows} names, as messages show them. */
    List<String> skippedKeys() {
        return List.copyOf(skippedKeys);
    }

    /** Takes the next record from the text, if there is one. */
    boolean next() throws IOException {
        if (inArray && !text.skip(',')) {
            closeArray();
        }
        while (!inArray && text.peek() != JsonText.END) {
            if (lines) {
                text.takeLine();
                return true;
            } else if (path.isEmpty() && text.peek() == '{') {
                text.takeValue();
                return true;
            }
            openArray();
        }
        if (inArray) {
            text.takeValue();
        }
        return inArray;
    }

    private void openArray() throws IOException {
        for (String key : path) {
            text.expect('{');
            if (text.peek() == '}' || !skipTo(key)) {
                throw new BadFile(name + ": the JSON has no key " + Shown.value(key) + ", which jsonRows names"
                        + (skippedKeys.isEmpty() ? "." : ". It has " + Shown.some(skippedKeys()) + "."));
            }
        }
        if (!text.skip('[')) {
            throw text.unexpected(path.isEmpty() ? "an object or an array" : "the array that jsonRows names");
        }
        inArray = true;
        hadArray = true;
        if (text.peek() == ']') {
            closeArray();
        }
    }

    private void closeArray() throws IOException {
        if (!text.skip(']')) {
            throw text.unexpected("a comma or ]");
        }
        inArray = false;
        for (int level = path.size() - 1; level >= 0; level--) {
            if (text.skip(',') && skipTo(path.get(level))) {
                throw BadFile.at(
                        name,
                        text.startLine(),
                        "the key that jsonRows names stands twice in one object. Mend the file.");
            }
            text.expect('}');
        }
    }

    /** Stops before the key's value, or else before the end of the object. */
    private boolean skipTo(String wanted) throws IOException {
        do {
            if (text.peek() != '"') {
                throw text.unexpected("a key");
            }
            text.takeValue();
            String key = JsonCells.unquoted(text.piece());
            text.expect(':');
            if (key.equals(wanted)) {
                return true;
            } else if (skippedKeys.size() < MOST_SKIPPED_KEYS) {
                skippedKeys.add(Shown.value(key));
            }
            text.takeValue();
        } while (text.skip(','));
        return false;
    }
}
