package io.lakeferry.read;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows at the end of a file that may not be data never load unnoticed, wherever the blocks end. */
@ParameterizedClass
@ValueSource(ints = {8, 20, 1000})
record FileEndTest(int blockChars) {
    private static final String ROWS = "item,count,amount\na,1,1.25\nb,2,2.25\nc,3,3.25\nd,4,4.25\n";

    private Batch read(String end, String... options) {
        return Batch.with(options).inBlocksOf(blockChars).read(ROWS + end);
    }

    @Test
    void namesTotalsAboveATrailerOrWithARoundedSum() {
        assertThat(read(",10,11.00\nPrinted by JD,,\n").notes()).contains("line 6", "skipFooter=2");
        assertThat(read(",,11.01\n").notes()).contains("line 6", "skipFooter=1");
        assertThat(read(",,11.01\n", "skipFooter=0").notes()).isEmpty();
        assertThat(read("e,5,5.25\n").notes()).isEmpty();
    }

    @Test
    void namesOrRefusesATrailer() {
        assertThat(read("*** 4 records ***,,\n").notes()).contains("line 6", "trailer");
        assertThat(read("TRAILER,4,\n").refusal()).contains("line 6", "skipFooter=1");
        assertThat(read("Ergebnis,2,2.75\n").refusal()).contains("line 6", "skipFooter=1");
        assertThat(read("Trailer,5,5.25\n").notes()).isEmpty();
    }

    @Test
    void doesNotTakeAListsFirstEntriesForTitles() {
        assertThat(Batch.with()
                        .inBlocksOf(blockChars)
                        .read("name\nAda\nBo\nLake, Jo\nShore, Al\nPier, Di\n")
                        .refusal())
                .contains("line 4");
        assertThat(Batch.with()
                        .inBlocksOf(blockChars)
                        .read("name\nAda\nBo\n\nLake, Jo\n")
                        .refusal())
                .contains("line 5");
    }
}
