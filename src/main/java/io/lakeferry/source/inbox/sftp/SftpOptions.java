package io.lakeferry.source.inbox.sftp;

import java.time.Duration;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;
import org.jspecify.annotations.Nullable;

/** How to reach an SFTP server and log in. Every inbox loads this class, so it names none of MINA's. */
@UriParams
public final class SftpOptions {
    @UriParam(secret = true, description = "SFTP: the user's password.")
    @Nullable
    String password;

    @UriParam(
            secret = true,
            description = "SFTP: the path of the user's private key, or the key's own text. RSA, ECDSA or ed25519, in"
                    + " OpenSSH, PEM or PuTTY format.")
    @Nullable
    String privateKey;

    @UriParam(secret = true, description = "SFTP: what unlocks `privateKey`.")
    @Nullable
    String passphrase;

    @UriParam(description = "SFTP: the file that lists the server's host key. By default `~/.ssh/known_hosts`.")
    @Nullable
    String knownHosts;

    @UriParam(
            description = "SFTP: the fingerprint of one of the server's host keys, `SHA256:…`, in place of"
                    + " `knownHosts`. Separate several with commas.")
    @Nullable
    String hostKey;

    @UriParam(description = "SFTP: a proxy, as `http://HOST:PORT` or `socks5://HOST:PORT`.")
    @Nullable
    String proxy;

    @UriParam(description = "SFTP: the user at the proxy.")
    @Nullable
    String proxyUser;

    @UriParam(secret = true, description = "SFTP: the password at the proxy.")
    @Nullable
    String proxyPassword;

    @UriParam(defaultValue = "10", description = "SFTP: how often in a row a failed connection is tried again.")
    int retries = 10;

    @UriParam(defaultValue = "600s", description = "SFTP: how long the server may stay silent.")
    Duration timeout = Duration.ofMinutes(10);

    @UriParam(
            defaultValue = "64",
            description = "SFTP: the most files that are downloaded at once. They share one connection.")
    int downloads = 64;

    public int downloads() {
        return downloads;
    }
}
