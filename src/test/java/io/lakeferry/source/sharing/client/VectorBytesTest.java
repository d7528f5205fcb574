package io.lakeferry.source.sharing.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VectorBytesTest {
    @ParameterizedTest
    @CsvSource({
        "Hello0@@r3, 864fd26f0300",
        "Hello###03, 864fd26f03",
        "Hello##093, 864fd26f0300",
        "Hello#0ri3, 864fd26f030000"
    })
    void readsALastGroupThatIsPaddedEitherWay(String text, String hex) {
        byte[] bytes = HexFormat.of().parseHex(hex);

        assertThat(VectorBytes.inline("vector", new DeletionVector(true, text, 0, bytes.length, 1)))
                .isEqualTo(bytes);
    }
}
