package io.lakeferry.source.inbox.sftp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.lakeferry.failure.Causes;
import io.lakeferry.failure.UsageFailure;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.auth.keyboard.UserAuthKeyboardInteractiveFactory;
import org.apache.sshd.client.auth.keyboard.UserInteraction;
import org.apache.sshd.client.auth.password.UserAuthPasswordFactory;
import org.apache.sshd.client.auth.pubkey.UserAuthPublicKeyFactory;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.loader.KeyPairResourceParser;
import org.apache.sshd.common.keyprovider.KeyIdentityProvider;
import org.apache.sshd.common.util.security.SecurityUtils;
import org.apache.sshd.core.CoreModuleProperties;
import org.apache.sshd.putty.PuttyKeyUtils;
import org.jspecify.annotations.Nullable;

/** The password and the key that the options give, and nothing that the machine's own user happens to have. */
final class Login {
    private final @Nullable String password;
    private final List<KeyPair> keys;

    Login(SftpOptions options, Path directory) {
        if (options.password == null && options.privateKey == null) {
            throw new UsageFailure("An SFTP inbox needs a login. Set password, privateKey or both.");
        }
        password = options.password;
        keys = options.privateKey == null ? List.of() : parse(text(options.privateKey, directory), options.passphrase);
    }

    void applyTo(SshClient client) {
        client.setKeyIdentityProvider(KeyIdentityProvider.wrapKeyPairs(keys));
        client.setUserAuthFactories(List.of(
                // Its own list of signatures, since the client's is narrowed to find a host key.
                new UserAuthPublicKeyFactory(client.getSignatureFactories()),
                UserAuthPasswordFactory.INSTANCE,
                UserAuthKeyboardInteractiveFactory.INSTANCE));
        client.setUserInteraction(new PasswordOnce(new AtomicReference<>(password)));
        CoreModuleProperties.PASSWORD_PROMPTS.set(client, 1);
    }

    /** As a matter of settings, so that no schedule tries it again before its next time. */
    UsageFailure refused(Server server, Throwable cause) {
        List<String> offered = new ArrayList<>();
        keys.forEach(key -> offered.add("the key " + KeyUtils.getFingerPrint(key.getPublic())));
        if (password != null) {
            offered.add("the password");
        }
        String advice = password == null
                ? "Check the user, and that the server has this key's public half. If it also wants a password, set"
                        + " password."
                : keys.isEmpty()
                        ? "Check the user and password. If the server wants a key, set privateKey."
                        : "Check the user and password, and that the server has this key's public half.";
        return new UsageFailure(
                server.hostAndPort() + " refused the login of " + server.user() + " with "
                        + String.join(" and ", offered) + ". " + advice,
                cause);
    }

    private static String text(String privateKey, Path directory) {
        if (privateKey.contains("\n") || privateKey.contains("-----BEGIN")) {
            return privateKey;
        }
        try {
            return Files.readString(LocalPaths.resolve(directory, privateKey), ISO_8859_1);
        } catch (IOException unreadable) {
            throw new UsageFailure("Cannot read the file that privateKey names: " + Causes.explain(unreadable)
                    + ". Give its path, from " + directory + ", or the key's own text.");
        }
    }

    /** A parser's own message is left out, since it may quote the key. */
    private static List<KeyPair> parse(String text, @Nullable String passphrase) {
        AtomicBoolean locked = new AtomicBoolean();
        Collection<KeyPair> found;
        try {
            found = KeyPairResourceParser.aggregate(
                            SecurityUtils.getKeyPairResourceParser(), PuttyKeyUtils.DEFAULT_INSTANCE)
                    .loadKeyPairs(
                            null,
                            () -> "privateKey",
                            (session, key, attempt) -> {
                                locked.set(true);
                                return passphrase;
                            },
                            new StringReader(text));
        } catch (IOException | GeneralSecurityException | RuntimeException unusable) {
            found = List.of();
        }
        if (!found.isEmpty()) {
            return List.copyOf(found);
        } else if (!locked.get()) {
            throw new UsageFailure("privateKey holds no private key that Lakeferry can read. It takes RSA, ECDSA and"
                    + " ed25519 keys in OpenSSH, PEM or PuTTY format, with their line breaks, and not the .pub file.");
        }
        throw new UsageFailure(
                passphrase == null
                        ? "privateKey is locked. Set passphrase."
                        : "passphrase does not unlock privateKey. Check that the two belong together.");
    }

    /** Whichever way the server asks, a wrong password counts only once towards a lock-out. */
    private record PasswordOnce(AtomicReference<@Nullable String> unsent) implements UserInteraction {
        @Override
        public @Nullable String resolveAuthPasswordAttempt(ClientSession session) {
            return unsent.getAndSet(null);
        }

        @Override
        public String @Nullable [] interactive(
                ClientSession session, String name, String instruction, String lang, String[] prompt, boolean[] echo) {
            String answer = prompt.length == 1 ? unsent.getAndSet(null) : null;
            return answer == null ? null : new String[] {answer};
        }

        @Override
        public @Nullable String getUpdatedPassword(ClientSession session, String prompt, String lang) {
            return null;
        }
    }
}
