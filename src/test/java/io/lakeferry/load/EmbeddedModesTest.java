package io.lakeferry.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.testing.Site;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class EmbeddedModesTest extends ModesContract {
    @Override
    Site site(Path directory) {
        return Site.embedded(directory);
    }

    @Test
    void optionsOfAnotherModeAreRefused() {
        desk.write("in/a.csv", "id\n1\n");

        desk.load("in", "mode=merge").misused("needs key");
        desk.load("in", "key=id").misused("only with mode=merge");
        desk.load("in", "maxShrink=5%").misused("only with mode=replace");
        desk.load("in", "mode=replace", "maxShrink=5").misused("percentage");
        desk.load("in", "mode=replace", "onResend=skip").misused("only with mode=append");
        desk.load("in", "mode=merge", "key=id", "deleteWhen=op").misused("column=value");
        desk.load("in", "mode=merge", "key=id", "stageAs=original").misused("stageAs=original");
    }

    @Test
    void aTimeColumnMustExistAndHoldTimes() {
        desk.write("in/a.csv", "id,v\n1,a\n");

        desk.load("in", "timeColumn=at").failed("no column at");
        desk.load("in", "timeColumn=v").failed("v reads as STRING");
    }

    @Test
    void aDryRunShowsTheChangesAndStatementsAndMakesNone() {
        desk.load(desk.write("1.csv", "id,v\n1,a\n").toString()).ok();
        desk.write("2.csv", "id,v,w\n1,b,x\n");

        desk.run("load", "2.csv", "--table", desk.table(), "--mode", "merge", "--key", "id", "--dry-run")
                .ok("Schema change: new column w STRING", "lakeferry_scratch_", "MERGE INTO");

        assertThat(desk.rows("SELECT * EXCLUDE (_source_file, _batch_id, _loaded_at) FROM $t"))
                .containsExactly("1|a");
    }

    @Test
    void aFailedFileChangesNoColumn() {
        desk.load(desk.write("1.csv", "id,amount\n1,5\n").toString()).ok();

        desk.load(desk.write("2.csv", "id,amout\n2,6\n").toString()).failed("amount", "amout");
        desk.load(desk.write("3.csv", "id,amount,w\n3,6.5,x\nx,1,x\n").toString())
                .failed("line 3");
        desk.load(desk.write("4.csv", "id,amount,w\n4,6,x\n").toString(), "schemaChange=fail")
                .failed("schemaChange");

        assertThat(desk.rows("SELECT * EXCLUDE (_source_file, _batch_id, _loaded_at) FROM $t"))
                .containsExactly("1|5");
    }

    @Test
    void aChangeThatTheTableRefusesFailsItsFileAlone() {
        desk.sql("CREATE TABLE $t (id INT PRIMARY KEY, v STRING)");
        desk.write("in/a.csv", "id,v\n1.5,a\n");
        desk.write("in/b.csv", "id,v\n2,b\n");

        desk.load("in", "schemaChange=evolve").failed("a.csv was refused", "Cannot change the columns");

        assertThat(desk.rows(ROWS)).containsExactly("2|b");
    }
}
