package io.lakeferry.read;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class AmbiguityTest {
    private static final String OPEN = "id,due\n1,03/04/2026\n";
    private static final String DAY_FIRST = "id,due\n2,25/04/2026\n";
    private static final String MONTH_FIRST = "id,due\n3,04/26/2026\n";

    @Test
    void refusesWhatNoValueProves() {
        assertThat(Batch.with().read(OPEN).refusal())
                .contains("a.csv, line 2, column due: \"03/04/2026\"", "dateFormat");
        assertThat(Batch.with().read("id;n\n1;1.234\n").refusal()).contains("line 2, column n", "decimalSeparator");
    }

    @Test
    void leavesTextAlone() {
        assertThat(Batch.with().read(OPEN + "2,soon\n").table())
                .isEqualTo("id BIGINT, due STRING / 1|03/04/2026 / 2|soon");
    }

    @Test
    void takesProofFromAnotherFileColumnOrBatch() {
        assertThat(Batch.with().read(OPEN, MONTH_FIRST).table()).endsWith("1|2026-03-04 / 3|2026-04-26");
        assertThat(Batch.with().read("a,b\n03/04/2026,04/26/2026\n").table()).endsWith("2026-03-04|2026-04-26");
        Batch later = Batch.with().remembering(Batch.with().read(MONTH_FIRST)).read(OPEN);
        assertThat(later.table()).endsWith("1|2026-03-04");
        assertThat(later.passes).isEqualTo(1);
    }

    @Test
    void takesNoProofFromAFileOfAnotherDialect() {
        Batch german = Batch.with().read("id;due;n\n1;25.04.2026;1,50\n");

        assertThat(Batch.with().remembering(german).read(OPEN).refusal()).contains("dateFormat");
        assertThat(Batch.with().remembering(german).read("id,n\n2,\"1,250\"\n").table())
                .endsWith("2|1250");
    }

    @Test
    void saysWhenOtherValuesDecided() {
        assertThat(Batch.with().read("lat;amount\n52.520;7,50\n").ready.warnings())
                .singleElement()
                .asString()
                .contains("line 2, column lat: \"52.520\" is read with a decimal comma");
        assertThat(Batch.with().read("lat,amount\n52.520,7.50\n").ready.warnings())
                .isEmpty();
    }

    @Test
    void putsAFilesOwnProofBeforeWhatIsRememberedAndThenTrustsNeither() {
        Batch second = Batch.with()
                .remembering(Batch.with().read(DAY_FIRST))
                .inBlocksOf(16)
                .read(OPEN + "1,03/04/2026\n".repeat(3) + "3,04/26/2026\n");
        assertThat(second.table()).endsWith("1|2026-03-04 / 3|2026-04-26").doesNotContain("04-03");
        assertThat(Batch.with().remembering(second).read(OPEN).refusal()).contains("disagree", "dateFormat");
    }

    @Test
    void failsOnlyTheUnprovenFileWhenOthersDisagree() {
        Batch batch = Batch.with().read(DAY_FIRST, OPEN, MONTH_FIRST);
        assertThat(batch.refusal()).startsWith("b.csv");
        assertThat(batch.loaded()).endsWith("DATE / 2|2026-04-25 / 3|2026-04-26");
    }

    @Test
    void takesNoProofFromAFailedFileOrAColumnOfText() {
        assertThat(Batch.with().read(DAY_FIRST + "ragged\n", OPEN).failures).hasSize(2);
        assertThat(Batch.with()
                        .read("a,b\n03/04/2026,04/26/2026\n03/04/2026,soon\n")
                        .refusal())
                .contains("dateFormat");
    }

    @Test
    void refusesATypedColumnThatDisagreesWithItself() {
        assertThat(Batch.with()
                        .into("id:INT", "due:DATE")
                        .read(DAY_FIRST + "3,04/26/2026\n")
                        .refusal())
                .contains("column due", "line 2", "line 3", "dateFormat");
    }

    @Test
    void namesTheFirstValuesThatDisagreeWhereverBlocksEnd() {
        String file = "id;n\n1;2,5\n" + "2;7\n".repeat(20) + "3;3,5\n4;4.5\n" + "5;7\n".repeat(5);
        for (int size = 1; size < file.length(); size++) {
            assertThat(Batch.with().inBlocksOf(size).read(file).ready.warnings())
                    .singleElement()
                    .asString()
                    .contains("line 2)", "line 24)");
        }
    }

    @Test
    void doesNotRejectAValueThatALateProofMakesFit() {
        String file = "id,n\n" + "1,1.234\n".repeat(5) + "2,1.234.567\n";
        assertThat(Batch.with()
                        .into("id:INT", "n:INT")
                        .inBlocksOf(16)
                        .read(file)
                        .table())
                .endsWith("1|1234 / 2|1234567");
    }

    @Test
    void doesNotTrustTheCommaSeparatedDefaultBesideADecimalComma() {
        assertThat(Batch.with().read("a,b\n\"1,5\",1.234\n").refusal()).contains("column b", "decimalSeparator");
    }
}
