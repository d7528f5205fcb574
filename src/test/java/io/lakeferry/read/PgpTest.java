package io.lakeferry.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.failure.UsageFailure;
import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.bouncycastle.bcpg.SymmetricKeyAlgorithmTags;
import org.bouncycastle.openpgp.PGPEncryptedDataGenerator;
import org.bouncycastle.openpgp.PGPException;
import org.bouncycastle.openpgp.PGPLiteralData;
import org.bouncycastle.openpgp.PGPLiteralDataGenerator;
import org.bouncycastle.openpgp.api.OpenPGPApi;
import org.bouncycastle.openpgp.api.OpenPGPKey;
import org.bouncycastle.openpgp.api.OpenPGPMessageGenerator;
import org.bouncycastle.openpgp.api.bc.BcOpenPGPApi;
import org.bouncycastle.openpgp.operator.bc.BcPBEKeyEncryptionMethodGenerator;
import org.bouncycastle.openpgp.operator.bc.BcPGPDataEncryptorBuilder;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PgpTest {
    private static final String CSV = "id,v\n1,a\n2,b\n";
    private static final String TABLE = "id BIGINT, v STRING / 1|a / 2|b";
    private static final String PHRASE = "correct-horse-battery";
    private static final OpenPGPApi API = new BcOpenPGPApi();

    private static OpenPGPKey key;
    private static String keyOption;

    @BeforeAll
    static void makeKey() throws PGPException, IOException {
        key = API.generateKey(4).ed25519x25519Key("test").build();
        keyOption = "pgpKey=" + key.toAsciiArmoredString();
    }

    private static byte[] encrypted(OpenPGPMessageGenerator generator, Object content)
            throws IOException, PGPException {
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        try (OutputStream out = generator.open(message)) {
            out.write(Packing.bytes(content));
        }
        return message.toByteArray();
    }

    private static OpenPGPMessageGenerator to(OpenPGPKey recipient, boolean armored) throws PGPException {
        return API.signAndOrEncryptMessage().addEncryptionCertificate(recipient).setArmored(armored);
    }

    static OutputStream withPassphrase(OutputStream out, String passphrase, boolean checked)
            throws IOException, PGPException {
        PGPEncryptedDataGenerator generator = new PGPEncryptedDataGenerator(
                new BcPGPDataEncryptorBuilder(SymmetricKeyAlgorithmTags.AES_256).setWithIntegrityPacket(checked));
        generator.addMethod(new BcPBEKeyEncryptionMethodGenerator(passphrase.toCharArray()));
        OutputStream encrypted = generator.open(out, new byte[1 << 16]);
        return new FilterOutputStream(new PGPLiteralDataGenerator()
                .open(encrypted, PGPLiteralData.BINARY, "", PGPLiteralData.NOW, new byte[1 << 16])) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                out.write(bytes, offset, length);
            }

            @Override
            public void close() throws IOException {
                super.close();
                encrypted.close();
            }
        };
    }

    private static byte[] withPassphrase(boolean checked) throws IOException, PGPException {
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        try (OutputStream out = withPassphrase(message, PHRASE, checked)) {
            out.write(Packing.bytes(CSV));
        }
        return message.toByteArray();
    }

    private static Batch read(byte[] file, String... options) {
        return Batch.with(options).named("pgp").readBytes(file);
    }

    @ParameterizedTest
    @CsvSource({"true, true", "true, false", "false, true", "false, false"})
    void decryptsWithAKey(boolean armored, boolean signed) throws IOException, PGPException {
        OpenPGPMessageGenerator generator = signed ? to(key, armored).addSigningKey(key) : to(key, armored);
        byte[] file = encrypted(generator, Packing.pack("gz", CSV));
        assertThat(read(file, keyOption).table()).isEqualTo(TABLE);
        assertThat(read(file, keyOption).notes().contains("signature was not checked"))
                .isEqualTo(signed);
        assertThat(read(file).refusal()).contains("encrypted with PGP", "Set pgpKey");
        assertThat(read(Packing.joined(file, file), keyOption).refusal()).contains("more follows");
    }

    @Test
    void unlocksAKeyInAFile(@TempDir Path folder) throws IOException, PGPException {
        OpenPGPKey locked = API.generateKey(4).ed25519x25519Key("locked").build(PHRASE.toCharArray());
        String path = "pgpKey=" + Files.write(folder.resolve("key.gpg"), locked.getEncoded());
        byte[] file = encrypted(to(locked, false), CSV);
        assertThat(read(file, path, "pgpPassphrase=" + PHRASE).table()).isEqualTo(TABLE);
        assertThat(read(file, keyOption).refusal()).contains("for the key");
        assertThatThrownBy(() -> read(file, path))
                .isInstanceOf(UsageFailure.class)
                .hasMessageContaining("Set pgpPassphrase");
        assertThatThrownBy(() -> read(file, path + ".missing"))
                .isInstanceOf(UsageFailure.class)
                .hasMessageContaining("path of a file");
        assertThatThrownBy(() -> read(file, "pgpKey=" + locked.toCertificate().toAsciiArmoredString()))
                .hasMessageContaining("no secret key");
    }

    @Test
    void decryptsWithAPassphraseAlone() throws IOException, PGPException {
        byte[] file = withPassphrase(true);
        assertThat(read(file, "pgpPassphrase=" + PHRASE).table()).isEqualTo(TABLE);
        assertThat(read(file).refusal()).contains("Set pgpPassphrase");
        assertThat(read(file, "pgpPassphrase=not-the-right-one").refusal())
                .contains("damaged")
                .doesNotContain("right-one");
    }

    @Test
    void refusesDataWhoseChangeWouldGoUnnoticed() throws IOException, PGPException {
        assertThat(read(withPassphrase(false), "pgpPassphrase=" + PHRASE).refusal())
                .contains("without an integrity check");
        assertThat(read(encrypted(API.signAndOrEncryptMessage().addSigningKey(key), CSV), keyOption)
                        .refusal())
                .contains("not encrypted");
    }

    @Test
    void loadsNothingOfAMessageThatIsCutOffOrAltered() throws IOException, PGPException {
        for (byte[] whole : Arrays.asList(withPassphrase(true), encrypted(to(key, false), CSV))) {
            String[] options = {keyOption, "pgpPassphrase=" + PHRASE, "maxRejects=9"};
            for (int at = 0; at < whole.length; at++) {
                assertThat(read(Arrays.copyOf(whole, at), options).refusal()).startsWith("a.pgp");
                byte[] altered = whole.clone();
                altered[at] ^= 0x10;
                Batch batch = read(altered, options);
                assertThat(batch.loaded()).as("byte %d", at).isEqualTo(batch.failures.isEmpty() ? TABLE : "");
            }
        }
    }
}
