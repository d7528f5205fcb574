package io.lakeferry.read.pack;

import io.lakeferry.failure.UsageFailure;
import io.lakeferry.read.BadFile;
import io.lakeferry.read.ReadOptions;
import io.lakeferry.read.format.Shown;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.bouncycastle.openpgp.PGPEncryptedData;
import org.bouncycastle.openpgp.PGPEncryptedDataList;
import org.bouncycastle.openpgp.PGPException;
import org.bouncycastle.openpgp.PGPPBEEncryptedData;
import org.bouncycastle.openpgp.PGPPrivateKey;
import org.bouncycastle.openpgp.PGPPublicKeyEncryptedData;
import org.bouncycastle.openpgp.PGPSecretKey;
import org.bouncycastle.openpgp.PGPUtil;
import org.bouncycastle.openpgp.bc.BcPGPSecretKeyRingCollection;
import org.bouncycastle.openpgp.operator.bc.BcPBEDataDecryptorFactory;
import org.bouncycastle.openpgp.operator.bc.BcPBESecretKeyDecryptorBuilder;
import org.bouncycastle.openpgp.operator.bc.BcPGPDigestCalculatorProvider;
import org.bouncycastle.openpgp.operator.bc.BcPublicKeyDataDecryptorFactory;
import org.jspecify.annotations.Nullable;

/** Opens encrypted data with pgpKey or pgpPassphrase. A key is unlocked once, since that is slow by design. */
final class PgpKeys {
    private final List<PGPSecretKey> keys;
    private final @Nullable String passphrase;
    private final Map<Long, PGPPrivateKey> unlocked = new HashMap<>();

    record Opened(PGPEncryptedData data, InputStream clear) {}

    PgpKeys(ReadOptions options) {
        String key = options.pgpKey();
        keys = key == null ? List.of() : load(key);
        passphrase = options.pgpPassphrase();
    }

    /** The failures leave out their causes, which may quote the key. */
    private static List<PGPSecretKey> load(String key) {
        byte[] bytes;
        try {
            bytes = key.contains("-----BEGIN PGP")
                    ? key.getBytes(StandardCharsets.UTF_8)
                    : Files.readAllBytes(Path.of(key));
        } catch (IOException | InvalidPathException unreadable) {
            throw new UsageFailure("pgpKey is neither an armored key nor the path of a file that can be read.");
        }
        List<PGPSecretKey> keys = new ArrayList<>();
        String wrong = "pgpKey holds no secret key. Export one with: gpg --armor --export-secret-keys NAME";
        try {
            new BcPGPSecretKeyRingCollection(PGPUtil.getDecoderStream(new ByteArrayInputStream(bytes)))
                    .forEach(ring -> ring.forEach(keys::add));
        } catch (IOException | PGPException | RuntimeException notSecret) {
            throw new UsageFailure(wrong);
        }
        keys.removeIf(PGPSecretKey::isPrivateKeyEmpty);
        if (keys.isEmpty()) {
            throw new UsageFailure(wrong);
        }
        return keys;
    }

    Opened open(String name, PGPEncryptedDataList locks) throws PGPException {
        List<String> recipients = new ArrayList<>();
        for (PGPEncryptedData lock : locks) {
            if (lock instanceof PGPPublicKeyEncryptedData data) {
                for (PGPSecretKey key : keys) {
                    if (fits(key, data)) {
                        return new Opened(data, data.getDataStream(decryptor(key)));
                    }
                }
                recipients.add(String.format(
                        Locale.ROOT, "%016X", data.getKeyIdentifier().getKeyId()));
            }
        }
        for (PGPEncryptedData lock : locks) {
            if (lock instanceof PGPPBEEncryptedData data && passphrase != null) {
                try {
                    return new Opened(
                            data,
                            data.getDataStream(new BcPBEDataDecryptorFactory(
                                    passphrase.toCharArray(), new BcPGPDigestCalculatorProvider())));
                } catch (PGPException wrong) {
                    throw new BadFile(
                            name + " is encrypted with another passphrase than pgpPassphrase, or is damaged.", wrong);
                }
            }
        }
        throw new BadFile(name + " is encrypted with PGP, "
                + (recipients.isEmpty()
                        ? "with a passphrase. Set pgpPassphrase."
                        : "for the key " + Shown.some(recipients) + ". Set pgpKey to that secret key."));
    }

    private boolean fits(PGPSecretKey key, PGPPublicKeyEncryptedData data) {
        if (!data.getKeyIdentifier().isWildcard()) {
            return data.getKeyIdentifier().matchesExplicit(key.getKeyIdentifier());
        }
        // The sender hid the recipient, so only a trial tells.
        try {
            return key.getPublicKey().getAlgorithm() == data.getAlgorithm()
                    && data.getSessionKey(decryptor(key)) != null;
        } catch (PGPException other) {
            return false;
        }
    }

    private BcPublicKeyDataDecryptorFactory decryptor(PGPSecretKey key) {
        return new BcPublicKeyDataDecryptorFactory(unlocked.computeIfAbsent(key.getKeyID(), unused -> unlock(key)));
    }

    private PGPPrivateKey unlock(PGPSecretKey key) {
        try {
            return key.extractPrivateKey(new BcPBESecretKeyDecryptorBuilder(new BcPGPDigestCalculatorProvider())
                    .build(Objects.requireNonNullElse(passphrase, "").toCharArray()));
        } catch (PGPException locked) {
            throw new UsageFailure(
                    passphrase == null
                            ? "pgpKey is locked. Set pgpPassphrase."
                            : "pgpPassphrase does not unlock pgpKey.",
                    locked);
        }
    }
}
