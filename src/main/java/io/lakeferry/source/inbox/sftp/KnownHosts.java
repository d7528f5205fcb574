package io.lakeferry.source.inbox.sftp;

import io.lakeferry.failure.Causes;
import io.lakeferry.failure.UsageFailure;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.PublicKey;
import java.util.List;
import java.util.Locale;
import org.apache.sshd.client.config.hosts.KnownHostEntry;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntry;

/** What an OpenSSH known_hosts file says about one server. It is never written to. */
record KnownHosts(Server server, Path file, List<PublicKeyEntry> listed, List<PublicKeyEntry> revoked)
        implements HostKeys {
    static KnownHosts read(Server server, Path file) {
        List<KnownHostEntry> entries;
        try {
            entries = KnownHostEntry.readKnownHostEntries(file);
        } catch (NoSuchFileException none) {
            entries = List.of();
        } catch (IOException unreadable) {
            throw new UsageFailure("Cannot read the known hosts in " + file + ": " + Causes.explain(unreadable)
                    + ". Set knownHosts to a readable file, or set hostKey.");
        }
        String host = server.host().toLowerCase(Locale.ROOT);
        return new KnownHosts(
                server,
                file,
                entries.stream()
                        .filter(entry -> entry.getMarker() == null && entry.isHostMatch(host, server.port()))
                        .map(KnownHosts::key)
                        .toList(),
                entries.stream()
                        .filter(entry -> "revoked".equals(entry.getMarker()))
                        .map(KnownHosts::key)
                        .toList());
    }

    @Override
    public boolean trusts(PublicKey key) {
        return listed.contains(entry(key)) && !revoked.contains(entry(key));
    }

    @Override
    public boolean expects(String keyType) {
        return listed.stream().anyMatch(key -> key.getKeyType().equals(keyType));
    }

    @Override
    public boolean mayTrustAnotherType() {
        return false;
    }

    @Override
    public UsageFailure refusal(List<PublicKey> shown) {
        PublicKey key = shown.get(0);
        String subject = "The host key of " + server.hostAndPort();
        String line = server.knownAs() + " " + PublicKeyEntry.toString(key);
        if (revoked.contains(entry(key))) {
            return new UsageFailure(subject + ", " + HostKeys.describe(key) + ", is marked as revoked in " + file
                    + ". No login was sent. Ask the server's owner for a new key.");
        } else if (listed.isEmpty()) {
            return new UsageFailure(subject + " is not known, so no login was sent. Its fingerprint is "
                    + HostKeys.describe(key) + ". If the server's owner confirms that, set hostKey="
                    + KeyUtils.getFingerPrint(key) + " or add this line to " + file + ":\n" + line);
        }
        return new UsageFailure(subject
                + " has changed, or another machine is posing as it. No login was sent. It shows "
                + HostKeys.describe(key) + ". Only if the server's owner confirms that, replace its lines in " + file
                + " with:\n" + line);
    }

    private static PublicKeyEntry key(KnownHostEntry entry) {
        return new PublicKeyEntry(
                entry.getKeyEntry().getKeyType(), entry.getKeyEntry().getKeyData());
    }

    private static PublicKeyEntry entry(PublicKey key) {
        return PublicKeyEntry.parsePublicKeyEntry(PublicKeyEntry.toString(key));
    }
}
