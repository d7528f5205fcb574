package io.lakeferry.source.inbox.sftp;

import io.lakeferry.failure.UsageFailure;
import java.nio.file.Path;
import java.security.PublicKey;
import java.util.List;
import java.util.Objects;
import org.apache.sshd.common.config.keys.KeyUtils;

/** Says whether a server is the one that was meant. */
interface HostKeys {
    static HostKeys of(Server server, SftpOptions options, Path directory) {
        if (options.hostKey == null) {
            String file = Objects.requireNonNullElse(options.knownHosts, "~/.ssh/known_hosts");
            return KnownHosts.read(server, LocalPaths.resolve(directory, file));
        } else if (options.knownHosts != null) {
            throw new UsageFailure("Set hostKey or knownHosts, not both.");
        }
        return Fingerprints.parse(server, options.hostKey);
    }

    boolean trusts(PublicKey key);

    /** Whether to ask for a key of this type first: a server shows only one of its keys to each connection. */
    boolean expects(String keyType);

    /** Whether a key of another type could be trusted where the first was not. */
    boolean mayTrustAnotherType();

    UsageFailure refusal(List<PublicKey> shown);

    static String describe(PublicKey key) {
        return KeyUtils.getFingerPrint(key) + " (" + KeyUtils.getKeyType(key) + ")";
    }
}
