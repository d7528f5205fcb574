package io.lakeferry.standin;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * The workspace on port 443 of a made-up host, behind an HTTP proxy on loopback that leads nowhere else. The driver
 * ignores its URL's port and scheme for OAuth and for feature flags, but it does honour a proxy.
 */
final class TlsProxy {
    static final String HOST = "warehouse.invalid";
    static final String PASSWORD = "stand-in";

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final ServerSocket proxy = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    private final HttpsServer server =
            HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final Path keyStore;

    TlsProxy(Path folder, HttpHandler handler) throws IOException, InterruptedException, GeneralSecurityException {
        keyStore = folder.resolve("workspace.p12");
        server.setHttpsConfigurator(new HttpsConfigurator(selfSigned(keyStore)));
        server.createContext("/", handler);
        server.setExecutor(threads);
        server.start();
        threads.submit(() -> {
            while (true) {
                Socket client = proxy.accept();
                threads.submit(() -> tunnel(client));
            }
        });
    }

    int port() {
        return proxy.getLocalPort();
    }

    Path keyStore() {
        return keyStore;
    }

    private long tunnel(Socket client) throws IOException {
        try (client) {
            // The client sends nothing more before our answer, so the reader's buffer swallows nothing.
            List<String> request = new BufferedReader(new InputStreamReader(client.getInputStream(), US_ASCII))
                    .lines()
                    .takeWhile(line -> !line.isEmpty())
                    .toList();
            if (!request.get(0).startsWith("CONNECT " + HOST + ":443 ")) {
                client.getOutputStream().write("HTTP/1.1 403 Forbidden\r\n\r\n".getBytes(US_ASCII));
                return 0;
            }
            Socket target = new Socket();
            target.connect(server.getAddress());
            client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(US_ASCII));
            threads.submit(() -> pipe(client, target));
            return pipe(target, client);
        }
    }

    private static long pipe(Socket from, Socket to) throws IOException {
        try (to) {
            to.setTcpNoDelay(true);
            return from.getInputStream().transferTo(to.getOutputStream());
        }
    }

    private static SSLContext selfSigned(Path file) throws IOException, InterruptedException, GeneralSecurityException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=" + HOST, "-ext", "SAN=dns:" + HOST));
        command.addAll(List.of("-keystore", file.toString(), "-storepass", PASSWORD));
        new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start()
                .waitFor();
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        return context;
    }
}
