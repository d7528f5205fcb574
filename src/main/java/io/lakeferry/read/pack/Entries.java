package io.lakeferry.read.pack;

import io.lakeferry.read.BadFile;
import io.lakeferry.read.format.Shown;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOCase;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Decides which entries of one archive are read, and reports the others. */
public final class Entries {
    private static final Pattern HIDDEN =
            Pattern.compile("(?i)(^|/)(\\.(?!\\.?/)|__MACOSX/|~\\$|(Thumbs\\.db|desktop\\.ini)$)");

    private final Layer archive;
    private final @Nullable String wanted;
    private final Layer.Reader inner;
    private final Consumer<String> notes;
    private final List<String> skipped = new ArrayList<>();
    private boolean anyRead;

    /** The pattern is the option {@code entries}. It picks among the files of the outermost archive only. */
    public Entries(Layer archive, @Nullable String pattern, Layer.Reader inner, Consumer<String> notes) {
        this.archive = archive;
        this.wanted = archive.isInArchive() ? null : pattern;
        this.inner = inner;
        this.notes = notes;
    }

    void read(Layer member, String path, boolean regular, InputStream in) throws IOException {
        if (regular && !HIDDEN.matcher(path).find() && isWanted(path)) {
            anyRead = true;
            Streams.readWhole(member, in, inner);
        } else {
            skipped.add(Shown.value(path));
            IOUtils.consume(in);
        }
    }

    void folder(Layer member, InputStream in) throws IOException {
        if (in.read() >= 0) {
            throw member.damaged("a folder holds data");
        }
    }

    private boolean isWanted(String path) {
        return wanted == null
                || FilenameUtils.wildcardMatch(path, wanted, IOCase.INSENSITIVE)
                || FilenameUtils.wildcardMatch(StringUtils.substringAfterLast(path, '/'), wanted, IOCase.INSENSITIVE);
    }

    void finish() {
        if (!anyRead && wanted != null && !skipped.isEmpty()) {
            throw new BadFile(archive.name() + " has no file that entries=" + wanted + " matches. It has "
                    + Shown.some(skipped) + ".");
        } else if (!skipped.isEmpty()) {
            notes.accept("Skipped in " + archive.name() + ", as hidden files, links"
                    + (wanted == null ? "" : " or not matching entries") + ": " + Shown.some(skipped) + ".");
        } else if (!anyRead) {
            notes.accept(archive.name() + " holds no file.");
        }
    }
}
