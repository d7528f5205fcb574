package io.lakeferry.stage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.lakeferry.failure.Failure;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Fails a test after which a planted secret stands in a failure, its causes, or a library's most detailed log. */
final class SecretWatch implements BeforeEachCallback, AfterEachCallback {
    private final List<Logger> loggers = Stream.of(
                    "com.azure", "com.microsoft", "okhttp3", "org.apache.camel", "io.lakeferry")
            .map(Logger::getLogger)
            .toList();
    private final List<String> secrets = new ArrayList<>();
    private final List<String> seen = Collections.synchronizedList(new ArrayList<>());
    private final Handler handler = new Handler() {
        @Override
        public void publish(LogRecord entry) {
            seen.add(new SimpleFormatter().format(entry));
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    };

    String plant(String secret) {
        secrets.add(secret);
        return secret;
    }

    String plantSas(String sas) {
        String signature = plant(sas.replaceAll(".*\\bsig=([^&]+).*", "$1"));
        plant(URLDecoder.decode(signature, StandardCharsets.UTF_8));
        return sas;
    }

    Throwable failureOf(ThrowingCallable action) {
        Throwable thrown = catchThrowable(action);
        assertThat(thrown).isInstanceOf(Failure.class);
        seen.add(ExceptionUtils.getStackTrace(thrown));
        return thrown;
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        for (Logger logger : loggers) {
            logger.setLevel(Level.ALL);
            logger.setUseParentHandlers(false);
            logger.addHandler(handler);
        }
    }

    @Override
    public void afterEach(ExtensionContext context) {
        for (Logger logger : loggers) {
            logger.setLevel(null);
            logger.setUseParentHandlers(true);
            logger.removeHandler(handler);
        }
        assertThat(secrets).isNotEmpty();
        assertThat(List.copyOf(seen))
                .isNotEmpty()
                .noneMatch(text -> secrets.stream().anyMatch(text::contains));
    }
}
