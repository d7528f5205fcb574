package io.lakeferry.source.inbox.sftp;

/** Where to log in, and as whom. */
record Server(String user, String host, int port) {
    private static final int USUAL_PORT = 22;

    /** As a known_hosts file spells it. */
    String knownAs() {
        return port == USUAL_PORT ? host : "[" + host + "]:" + port;
    }

    String hostAndPort() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
