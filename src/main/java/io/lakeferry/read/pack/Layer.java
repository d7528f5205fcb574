package io.lakeferry.read.pack;

import io.lakeferry.failure.Causes;
import io.lakeferry.failure.Failure;
import io.lakeferry.read.BadFile;
import io.lakeferry.read.format.Limits;
import io.lakeferry.read.format.Shown;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A file, or something that was unpacked from it. The layers of one file share its limits. */
public final class Layer {
    private final String name;
    private final String fileName;
    private final int depth;
    private final Totals totals;

    /** Reads what a layer holds, and leaves the stream open. */
    @FunctionalInterface
    public interface Reader {
        void read(Layer layer, InputStream in) throws IOException;
    }

    private static final class Totals {
        /** By depth. The first is the file itself. */
        final long[] bytes = new long[Limits.LAYERS + 1];

        final Map<String, Integer> names = new HashMap<>();
        final String file;
        int members;

        Totals(String file) {
            this.file = file;
        }
    }

    private Layer(String name, String fileName, int depth, Totals totals) {
        if (depth > Limits.LAYERS) {
            throw new BadFile(
                    name + " is packed in more than " + Limits.LAYERS + " layers, which is the limit. Unpack it.");
        }
        this.name = name;
        this.fileName = fileName;
        this.depth = depth;
        this.totals = totals;
    }

    /** Starts at the file itself. */
    public static void open(String name, InputStream in, Reader reader) throws IOException {
        Layer file = new Layer(name, name, 0, new Totals(name));
        try {
            // Unchecked, so that a broken connection passes through the layers and is not taken for a damaged file.
            reader.read(
                    file,
                    file
                    .new Counted(
                            (bytes, offset, count) -> Uncheck.getAsInt(() -> in.read(bytes, offset, count)), () -> {}));
        } catch (UncheckedIOException unreadable) {
            throw unreadable.getCause();
        }
    }

    /** As messages show it. */
    public String name() {
        return name;
    }

    /** In lower case, and without those of the layers around it. */
    public String extension() {
        return StringUtils.substringAfterLast(fileName, '.').toLowerCase(Locale.ROOT);
    }

    boolean isInArchive() {
        return !name.equals(totals.file);
    }

    /** What compression or encryption holds. */
    Layer content() {
        return new Layer(name, StringUtils.substringBeforeLast(fileName, "."), depth + 1, totals);
    }

    /** An entry of an archive. Two with the same path get different names. */
    Layer member(String path) {
        String shown = name + "/" + Shown.name(path);
        int count = totals.names.merge(shown, 1, Integer::sum);
        return new Layer(count == 1 ? shown : shown + " (" + count + ")", path, depth + 1, totals);
    }

    void countMembers(long count) {
        if (count < 0 || count > Limits.MEMBERS - totals.members) {
            throw new BadFile(name + " has more than " + Limits.MEMBERS
                    + " entries, which is the limit. Unpack it, or split it.");
        }
        totals.members += (int) count;
    }

    /** Runs a library on the layer's bytes. Libraries answer damage with exceptions of any kind. */
    <T> T attempt(IOSupplier<T> step) {
        try {
            return step.get();
        } catch (Failure | UncheckedIOException known) {
            throw known;
        } catch (IOException | RuntimeException broken) {
            throw new BadFile(
                    damage(
                            broken instanceof EOFException
                                    ? "it ends too soon"
                                    : StringUtils.stripEnd(Shown.name(Causes.explain(broken)), ".")),
                    broken);
        }
    }

    BadFile damaged(String how) {
        return new BadFile(damage(how));
    }

    private String damage(String how) {
        return name + " is cut off or damaged (" + how + "). Get the file again.";
    }

    /** The layer's bytes as a library unpacks them, counted against the limit on expansion. */
    InputStream unpacked(IOSupplier<InputStream> opener) {
        InputStream in = attempt(opener);
        return new Counted((bytes, offset, count) -> attempt(() -> in.read(bytes, offset, count)), in);
    }

    @FunctionalInterface
    private interface Bytes {
        int read(byte[] bytes, int offset, int count);
    }

    private final class Counted extends InputStream {
        private final Bytes in;
        private final Closeable resource;
        private boolean ended;

        /** A library that has failed may report a clean end next, so the failure is given again instead. */
        private @Nullable BadFile broken;

        Counted(Bytes in, Closeable resource) {
            this.in = in;
            this.resource = resource;
        }

        @Override
        public int read() {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] bytes, int offset, int count) {
            if (broken != null) {
                throw broken;
            }
            int read = 0;
            try {
                while (count > 0 && read == 0) {
                    read = ended ? -1 : in.read(bytes, offset, count);
                }
            } catch (BadFile bad) {
                broken = bad;
                throw bad;
            }
            ended |= read < 0;
            totals.bytes[depth] += Math.max(read, 0);
            if (totals.bytes[depth] > Math.max(Limits.FREE_EXPANSION_BYTES, totals.bytes[0] * Limits.EXPANSION)) {
                throw new BadFile(name + " unpacks to more than " + Limits.EXPANSION
                        + " times the file's size, which is the limit. If it is real data, unpack it first.");
            }
            return read;
        }

        @Override
        public void close() throws IOException {
            resource.close();
        }
    }
}
