package io.lakeferry.preview;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.testing.Desk;
import io.lakeferry.testing.OpenSsh;
import io.lakeferry.testing.Sshd;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Guessed routes against a real server. */
class GuessOnSftpIT {
    private final Sshd sshd = Sshd.shared();
    private Desk desk;
    private Path folder;

    @BeforeEach
    void deliver(@TempDir Path directory) throws IOException {
        desk = Desk.embedded(directory);
        folder = sshd.newFolder();
        sshd.write(folder.resolve("orders_1.csv"), "id,v\n1,a\n");
        sshd.write(folder.resolve("orders_2.csv"), "id,v\n2,b\n");
    }

    @Test
    void anEmbulkConfigurationGoesOnWhereItStopped() {
        desk.write("load.yml", """
                in:
                  type: sftp
                  host: 127.0.0.1
                  port: %d
                  user: %s
                  secret_key_file: %s
                  path_prefix: /%4$s/orders
                  last_path: /%4$s/orders_1.csv
                out: {mode: append}
                """.formatted(sshd.port(), sshd.user(), sshd.privateKey(), folder.getFileName()));
        desk.write("application.properties", "orders.privateKey=" + sshd.privateKey());
        desk.write("none", "");
        String fingerprint = OpenSsh.fingerprint(sshd.hostKey("ecdsa"));

        guess("load.yml", "knownHosts=none");
        assertThat(desk.run("check").text()).contains(fingerprint);
        guess("load.yml", "hostKey=" + fingerprint);
        desk.run("run", "--once").ok();

        assertThat(desk.rows("SELECT id, v FROM orders")).containsExactly("2|b");
    }

    @Test
    void aSecretInTheUrlStaysOutOfTheRoute() throws IOException {
        String key = sshd.privateKey().toString();

        String said = guess(
                sshd.url() + folder + "/orders_*.csv?privateKey=" + key + "&password=hush-hush",
                "knownHosts=" + sshd.knownHosts());

        assertThat(said + Files.readString(desk.directory().resolve("routes/orders.yaml")))
                .contains("{{orders.password}}", "{{orders.privateKey}}")
                .doesNotContain("hush", key);
        assertThat(desk.run("guess", "sftp://me:quiet-quiet@127.0.0.1/in")
                        .misused("holds a password")
                        .text())
                .doesNotContain("quiet");
    }

    private String guess(String source, String option) {
        return desk.run("guess", source, "-o", "routes/orders.yaml", "--force", "--set", "settle=0s", "--set", option)
                .ok()
                .text();
    }
}
