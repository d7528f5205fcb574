package io.lakeferry.source.inbox;

import static io.lakeferry.source.inbox.RangeStream.MOST_AHEAD;
import static io.lakeferry.source.inbox.RangeStream.RANGE_BYTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class RangeStreamTest {
    private final Semaphore fetched = new Semaphore(0);

    /** Each byte holds the number of its range. */
    private byte[] fetch(long offset, int length) {
        byte[] range = new byte[length];
        Arrays.fill(range, (byte) (offset / RANGE_BYTES));
        fetched.release();
        return range;
    }

    @Test
    void fetchesAheadOnlyInALongReadAndKeepsTheOrder() throws Exception {
        InputStream in = new RangeStream(50L * RANGE_BYTES + 7, this::fetch);
        for (int number = 0; number < 50; number++) {
            assertThat(in.read()).isEqualTo(number);
            in.skipNBytes(RANGE_BYTES - 1);
            if (number == 0) {
                assertThat(fetched.drainPermits()).isEqualTo(1);
            } else if (number == 30) {
                assertThat(fetched.tryAcquire(30 + MOST_AHEAD, 10, TimeUnit.SECONDS))
                        .isTrue();
                assertThat(fetched.availablePermits()).isZero();
            }
        }
        assertThat(in.readAllBytes()).hasSize(7).containsOnly(50);
    }

    @Test
    void noReadPassesOverARangeThatFailed() throws IOException {
        InputStream in = new RangeStream(20L * RANGE_BYTES, (offset, length) -> {
            if (offset == 10L * RANGE_BYTES) {
                throw new NoSuchFileException("gone");
            }
            return fetch(offset, length);
        });
        in.skipNBytes(10L * RANGE_BYTES);

        assertThatThrownBy(in::read).isInstanceOf(NoSuchFileException.class);
        assertThatThrownBy(in::read).isInstanceOf(NoSuchFileException.class);
    }
}
