package io.lakeferry.read.pack;

import io.lakeferry.read.BadFile;
import io.lakeferry.read.ReadOptions;
import io.lakeferry.read.format.Limits;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.bouncycastle.bcpg.ArmoredInputStream;
import org.bouncycastle.openpgp.PGPCompressedData;
import org.bouncycastle.openpgp.PGPEncryptedDataList;
import org.bouncycastle.openpgp.PGPException;
import org.bouncycastle.openpgp.PGPLiteralData;
import org.bouncycastle.openpgp.PGPMarker;
import org.bouncycastle.openpgp.PGPObjectFactory;
import org.bouncycastle.openpgp.PGPOnePassSignatureList;
import org.bouncycastle.openpgp.PGPPadding;
import org.bouncycastle.openpgp.PGPSignatureList;
import org.bouncycastle.openpgp.bc.BcPGPObjectFactory;
import org.jspecify.annotations.Nullable;

/** One PGP-encrypted message, armored or binary. Its integrity check comes last, and fails the whole file. */
public final class Pgp {
    private final PgpKeys keys;

    public Pgp(ReadOptions options) {
        keys = new PgpKeys(options);
    }

    public void read(Layer layer, InputStream in, Layer.Reader inner, Consumer<String> notes) throws IOException {
        Layer content = layer.content();
        Message message = new Message(layer, notes);
        Streams.readWhole(content, content.unpacked(() -> message.open(in)), inner);
    }

    private final class Message {
        private final Layer layer;
        private final Consumer<String> notes;

        /** The packets around the data, the innermost first. */
        private final Deque<PGPObjectFactory> levels = new ArrayDeque<>();

        private boolean signed;

        Message(Layer layer, Consumer<String> notes) {
            this.layer = layer;
            this.notes = notes;
        }

        InputStream open(InputStream in) throws IOException {
            InputStream raw =
                    Streams.buffered(BOMInputStream.builder().setInputStream(in).get());
            raw.mark(1);
            boolean armored = raw.read() < 0x80;
            raw.reset();
            PGPObjectFactory outer = new BcPGPObjectFactory(armored ? new ArmoredInputStream(raw) : raw);
            if (!(next(outer) instanceof PGPEncryptedDataList locks)) {
                throw new BadFile(
                        layer.name() + " is a PGP message that is not encrypted. Send the data encrypted or plain.");
            }
            if (!locks.isEmpty()
                    && !locks.get(0).isIntegrityProtected()
                    && !locks.get(0).isAEAD()) {
                throw new BadFile(
                        layer.name()
                                + " is encrypted without an integrity check (MDC), so a change to it would go unnoticed. Have the sender turn that on.");
            }
            try {
                PgpKeys.Opened opened = keys.open(layer.name(), locks);
                return new FilterInputStream(literal(opened.clear())) {
                    @Override
                    public int read(byte[] bytes, int offset, int count) throws IOException {
                        int read = super.read(bytes, offset, count);
                        if (read < 0) {
                            checkIntegrity(opened);
                            checkEnd(outer, raw, armored);
                        }
                        return read;
                    }
                };
            } catch (PGPException broken) {
                throw new IOException(broken.getMessage(), broken);
            }
        }

        private InputStream literal(InputStream packets) throws IOException, PGPException {
            levels.push(new BcPGPObjectFactory(packets));
            Object packet = next(levels.element());
            if (packet instanceof PGPLiteralData data) {
                return data.getInputStream();
            } else if (packet instanceof PGPCompressedData compressed && levels.size() < Limits.LAYERS) {
                return literal(compressed.getDataStream());
            }
            throw layer.damaged("the PGP message holds no data");
        }

        /** The next packet that matters. */
        private @Nullable Object next(PGPObjectFactory packets) throws IOException {
            Object packet = packets.nextObject();
            while (packet instanceof PGPMarker
                    || packet instanceof PGPPadding
                    || packet instanceof PGPOnePassSignatureList
                    || packet instanceof PGPSignatureList) {
                if (packet instanceof PGPSignatureList && !signed) {
                    signed = true;
                    notes.accept(layer.name() + " is signed. The signature was not checked.");
                }
                packet = packets.nextObject();
            }
            return packet;
        }

        private void checkIntegrity(PgpKeys.Opened opened) throws IOException {
            for (PGPObjectFactory level : levels) {
                if (next(level) != null) {
                    throw layer.damaged("more follows the data in the PGP message");
                }
            }
            // AEAD checks each chunk as it is read.
            IOUtils.consume(opened.clear());
            try {
                if (!opened.data().isAEAD() && !opened.data().verify()) {
                    throw layer.damaged("PGP's integrity check failed");
                }
            } catch (PGPException broken) {
                throw new IOException(broken.getMessage(), broken);
            }
        }

        private void checkEnd(PGPObjectFactory outer, InputStream raw, boolean armored) throws IOException {
            boolean more = armored && next(outer) != null;
            for (int c = raw.read(); c >= 0 && !more; c = raw.read()) {
                more = !armored || !Character.isWhitespace(c);
            }
            if (more) {
                throw layer.damaged("more follows the PGP message");
            }
        }
    }
}
