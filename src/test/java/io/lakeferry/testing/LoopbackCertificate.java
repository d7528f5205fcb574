package io.lakeferry.testing;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** A new certificate for 127.0.0.1, in a PKCS #12 file. */
public record LoopbackCertificate(Path file, String password) {
    public static LoopbackCertificate create(Path folder) throws IOException, InterruptedException {
        LoopbackCertificate certificate = new LoopbackCertificate(folder.resolve("loopback.pfx"), "loopback-store");
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(List.of("-genkeypair", "-keyalg", "RSA", "-keysize", "2048", "-validity", "2"));
        command.addAll(List.of("-dname", "CN=127.0.0.1", "-ext", "san=ip:127.0.0.1", "-storetype", "PKCS12"));
        command.addAll(List.of("-keystore", certificate.file.toString(), "-storepass", certificate.password));
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(keytool.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (keytool.waitFor() != 0) {
            throw new IOException("keytool failed: " + output);
        }
        return certificate;
    }

    public SSLContext forServer() throws IOException, GeneralSecurityException {
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(KeyStore.getInstance(file.toFile(), password.toCharArray()), password.toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        return context;
    }

    /** Until it is closed, new clients trust this certificate alone, the way a user's would: by Java's trust store. */
    public AutoCloseable trust() {
        Map<String, String> before = new HashMap<>();
        Map.of("javax.net.ssl.trustStore", file.toString(), "javax.net.ssl.trustStorePassword", password)
                .forEach((name, value) -> before.put(name, System.setProperty(name, value)));
        return () -> before.forEach((name, value) -> System.getProperties().compute(name, (key, ours) -> value));
    }
}
