package io.lakeferry.standin;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.concurrent.Executors;
import org.apache.commons.io.FileUtils;

/** Serves on loopback, prints its addresses as one line of JSON, and ends when its standard input closes. */
public final class Main {
    private Main() {}

    /** Takes the folder to work in and the URL of the account in Azurite. */
    public static void main(String[] arguments) throws IOException, InterruptedException, GeneralSecurityException {
        Path folder = Files.createTempDirectory(Path.of(arguments[0]), "run-");
        Thread watcher = new Thread(() -> exitWithParent(folder));
        watcher.setDaemon(true);
        watcher.start();

        Storage storage = new Storage(URI.create(arguments[1]));
        Controls controls = new Controls();
        Warehouse warehouse = new Warehouse(new Engine(folder, storage), controls);
        Logins logins = new Logins();
        Router router = new Router(logins, warehouse, new ControlApi(controls, warehouse, storage));

        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", router);
        server.setExecutor(Executors.newCachedThreadPool());
        server.start();
        TlsProxy proxy = new TlsProxy(folder, router);

        System.out.println(Call.JSON
                .createObjectNode()
                .put("port", server.getAddress().getPort())
                .put("warehousePath", Router.WAREHOUSE_PATH)
                .put("clusterPath", Router.CLUSTER_PATH)
                .put("proxyPort", proxy.port())
                .put("proxiedHost", TlsProxy.HOST)
                .put("trustStore", proxy.keyStore().toString())
                .put("trustStorePassword", TlsProxy.PASSWORD)
                .put("token", logins.token())
                .put("clientId", logins.clientId())
                .put("clientSecret", logins.clientSecret()));
    }

    /** The pipe closes however the parent ends, also when it is killed. */
    private static void exitWithParent(Path folder) {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException broken) {
            broken.printStackTrace();
        }
        FileUtils.deleteQuietly(folder.toFile());
        Runtime.getRuntime().halt(0);
    }
}
