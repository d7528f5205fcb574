package io.lakeferry.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceConsumerTest {
    @ParameterizedTest
    @CsvSource({"0, PT1M, 0", "1, PT1M, 0", "2, PT1M, 1", "4, PT1M, 7", "99, PT1M, 14", "99, PT24H, 0"})
    void pausesDoubleUpToAQuarterOfAnHour(int failures, Duration interval, long skipped) {
        assertThat(SourceConsumer.pollsToSkip(failures, interval)).isEqualTo(skipped);
    }
}
