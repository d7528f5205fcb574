package io.lakeferry.failure;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.junit.jupiter.api.Test;

class SecretsTest {
    @Test
    void hidesSignaturesAndPasswordsThatNobodyRegistered() {
        assertThat(Secrets.scrub("TOKEN = 'sv=1&sig=a%2Bb&sp=rl' jdbc:x;ProxyPWD=p4ss;ssl=1"))
                .isEqualTo("TOKEN = 'sv=1&sig=***&sp=rl' jdbc:x;ProxyPWD=***;ssl=1");
    }

    @Test
    void aFailureHoldsNoSecretInAnyCause() {
        Secrets.register("planted-in-a-cause");
        Exception thrown = new IllegalStateException("outer", new IOException("inner planted-in-a-cause"));
        thrown.addSuppressed(new IOException("planted-in-a-cause"));

        String trace = ExceptionUtils.getStackTrace(new Failure("top planted-in-a-cause", thrown));

        assertThat(trace).contains("top ***", "IOException: inner ***").doesNotContain("planted-in-a-cause");
    }
}
