package io.lakeferry.source.inbox.sftp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.commons.lang3.ArrayUtils;

/** SOCKS5 by RFC 1928, with the login of RFC 1929 if it has a user. It connects to 127.0.0.1 and nowhere else. */
final class SocksProxy implements AutoCloseable {
    private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final String user;
    private final String password;

    SocksProxy(String user, String password) throws IOException {
        this.user = user;
        this.password = password;
        inBackground(() -> {
            while (true) {
                Socket client = server.accept();
                inBackground(() -> serve(client));
            }
        });
    }

    int port() {
        return server.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        server.close();
        threads.shutdownNow();
    }

    private Void serve(Socket client) throws IOException {
        try (client) {
            DataInputStream in = new DataInputStream(client.getInputStream());
            OutputStream out = client.getOutputStream();
            if (admits(in, out) && in.readInt() == 0x05010003 && text(in).equals("127.0.0.1")) {
                try (Socket origin = new Socket(InetAddress.getLoopbackAddress(), in.readUnsignedShort())) {
                    out.write(new byte[] {5, 0, 0, 1, 127, 0, 0, 1, 0, 0});
                    inBackground(() -> origin.getInputStream().transferTo(out));
                    in.transferTo(origin.getOutputStream());
                }
            }
        }
        return null;
    }

    private boolean admits(DataInputStream in, OutputStream out) throws IOException {
        byte method = (byte) (user == null ? 0 : 2);
        boolean offered = in.read() == 5 && ArrayUtils.contains(in.readNBytes(in.read()), method);
        out.write(new byte[] {5, offered ? method : -1});
        if (!offered || user == null) {
            return offered;
        }
        boolean right = in.read() == 1 && (text(in) + "\0" + text(in)).equals(user + "\0" + password);
        out.write(new byte[] {1, (byte) (right ? 0 : 1)});
        return right;
    }

    private static String text(DataInputStream in) throws IOException {
        return new String(in.readNBytes(in.readUnsignedByte()), UTF_8);
    }

    /** A task ends by an exception when either side hangs up, which the client sees for itself. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private void inBackground(Callable<?> task) {
        threads.submit(task);
    }
}
