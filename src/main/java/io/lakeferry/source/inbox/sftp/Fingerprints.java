package io.lakeferry.source.inbox.sftp;

import io.lakeferry.failure.UsageFailure;
import java.security.PublicKey;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.sshd.common.config.keys.KeyUtils;

/** The host keys that {@code hostKey} names. */
record Fingerprints(Server server, List<String> trusted) implements HostKeys {
    /** Finding a fingerprint's type takes connections that never log in, and servers ban those who keep making them. */
    private static final Map<String, String> TYPES = new ConcurrentHashMap<>();

    static Fingerprints parse(Server server, String hostKey) {
        List<String> trusted =
                Stream.of(hostKey.split(",", -1)).map(String::strip).toList();
        if (!trusted.stream().allMatch(one -> one.matches("SHA256:[A-Za-z0-9+/]{43}"))) {
            throw new UsageFailure("hostKey=" + hostKey + " is not valid: give SHA256: and the 43 characters after it,"
                    + " as ssh-keygen -l prints them. In a URI, write it as RAW(SHA256:…).");
        }
        return new Fingerprints(server, trusted);
    }

    @Override
    public boolean trusts(PublicKey key) {
        String fingerprint = KeyUtils.getFingerPrint(key);
        if (!trusted.contains(fingerprint)) {
            return false;
        }
        TYPES.put(fingerprint, KeyUtils.getKeyType(key));
        return true;
    }

    @Override
    public boolean expects(String keyType) {
        return trusted.stream().map(TYPES::get).anyMatch(keyType::equals);
    }

    @Override
    public boolean mayTrustAnotherType() {
        return true;
    }

    @Override
    public UsageFailure refusal(List<PublicKey> shown) {
        return new UsageFailure(
                "The host key of " + server.hostAndPort() + " is not the one that hostKey names. It shows "
                        + shown.stream().map(HostKeys::describe).collect(Collectors.joining(", "))
                        + ". Either its key has changed, or another machine is posing as it. No login was sent. Ask the"
                        + " server's owner for the fingerprint before you change hostKey.");
    }
}
