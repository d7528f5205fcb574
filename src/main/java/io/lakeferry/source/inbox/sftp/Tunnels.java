package io.lakeferry.source.inbox.sftp;

import java.net.SocketAddress;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.Channels;
import org.apache.sshd.common.FactoryManager;
import org.apache.sshd.common.io.IoHandler;
import org.apache.sshd.common.io.IoServiceFactory;
import org.apache.sshd.common.io.nio2.Nio2Service;
import org.apache.sshd.common.io.nio2.Nio2ServiceFactory;
import org.apache.sshd.common.io.nio2.Nio2ServiceFactoryFactory;
import org.apache.sshd.common.io.nio2.Nio2Session;

/** Turns each socket to the proxy into a tunnel to the server, before SSH speaks on it. */
final class Tunnels extends Nio2ServiceFactoryFactory {
    private final Proxy proxy;
    private final Server server;

    Tunnels(Proxy proxy, Server server) {
        this.proxy = proxy;
        this.server = server;
    }

    @Override
    public IoServiceFactory create(FactoryManager manager) {
        return new Nio2ServiceFactory(manager, null, null) {
            @Override
            public Nio2Session createSession(
                    Nio2Service service, IoHandler handler, AsynchronousSocketChannel socket, SocketAddress address)
                    throws Throwable {
                proxy.tunnel(Channels.newInputStream(socket), Channels.newOutputStream(socket), server);
                return super.createSession(service, handler, socket, address);
            }
        };
    }
}
