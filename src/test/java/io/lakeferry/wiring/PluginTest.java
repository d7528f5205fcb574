package io.lakeferry.wiring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.load.LoadReport;
import io.lakeferry.testing.Desk;
import java.nio.file.Path;
import java.util.Properties;
import org.apache.camel.Exchange;
import org.apache.camel.RoutesBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.test.junit5.CamelTestSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A Camel context that no command of ours has started gets the same wiring, from the plugin alone. */
class PluginTest extends CamelTestSupport {
    @TempDir
    static Path directory;

    @Override
    protected Properties useOverridePropertiesWithPropertiesComponent() {
        Properties properties = new Properties();
        properties.setProperty("lakeferry.home", directory.resolve(".lakeferry").toString());
        return properties;
    }

    @Override
    protected RoutesBuilder createRouteBuilder() {
        return new RouteBuilder() {
            @Override
            public void configure() {
                from("direct:in").to("lakeferry:t");
            }
        };
    }

    @Test
    void aNamedMessageLoadsOnceAndAnUnnamedOneEachTime() {
        for (int i = 0; i < 2; i++) {
            template.sendBodyAndHeader("direct:in", "id\n1\n", Exchange.FILE_NAME, "a.csv");
            LoadReport report = template.requestBody("direct:in", "id\n2\n", LoadReport.class);
            assertThat(report.totals().rows()).isEqualTo(1);
        }
        assertThatThrownBy(() -> template.sendBody("direct:in", "id\nx\n"))
                .cause()
                .hasMessageContaining("line 2");

        assertThat(Desk.embedded(directory).ids()).containsExactly("1", "2", "2");
        assertThat(directory.resolve(".lakeferry/spool")).isEmptyDirectory();
    }
}
