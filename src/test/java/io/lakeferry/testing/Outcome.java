package io.lakeferry.testing;

import static org.assertj.core.api.Assertions.assertThat;

/** What a command printed, and its exit code. */
public record Outcome(int code, String out, String err) {
    public String text() {
        return out + err;
    }

    public Outcome ok(String... words) {
        return ended(0, words);
    }

    /** A load failed, and the message has these words. */
    public Outcome failed(String... words) {
        return ended(1, words);
    }

    /** Wrong usage or settings, and the message has these words. */
    public Outcome misused(String... words) {
        return ended(2, words);
    }

    private Outcome ended(int expected, String... words) {
        assertThat(code).as(text()).isEqualTo(expected);
        assertThat(text()).doesNotContain("\tat ");
        for (String word : words) {
            assertThat(text()).contains(word);
        }
        return this;
    }
}
