package io.lakeferry.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.table.Column;
import java.util.List;
import org.junit.jupiter.api.Test;

class NamesTest {
    private static List<String> names(String header) {
        return Batch.with("header=true")
                .read(header + "\n" + header.replaceAll("[^,]+", "x") + "\n")
                .ready
                .columns()
                .stream()
                .map(Column::name)
                .toList();
    }

    @Test
    void makesSnakeCaseInAnyScript() {
        assertThat(names("Cost Total $,OrderID,HTTPStatus,Größe (m²),名前,Дата Заказа,URLs,%"))
                .containsExactly(
                        "cost_total", "order_id", "http_status", "größe_m²", "名前", "дата_заказа", "urls", "percent");
    }

    @Test
    void keepsNamesDistinctInAnyOrder() {
        assertThat(names("Margin $,Margin %,Margin")).containsExactly("margin_dollar", "margin_percent", "margin");
        assertThat(names("a,a,a_2,A")).containsExactly("a", "a_3", "a_2", "a_4");
        assertThat(names("a b,a-b")).containsExactly("a_b", "a_b_2");
        assertThat(names("a-b,a b")).containsExactly("a_b_2", "a_b");
    }

    @Test
    void keepsAFilesOwnLineageColumnsUnderOtherNames() {
        assertThat(names("_source_file,_BATCH_ID,source_file"))
                .containsExactly("source_file_2", "batch_id", "source_file");
        assertThat(Batch.with()
                        .into("id:INT", "_loaded_at:TIMESTAMP")
                        .read("id,_loaded_at\n1,x\n")
                        .refusal())
                .contains("_loaded_at", "exclude");
    }

    @Test
    void matchesATableInAnyCaseSpacingOrOrder() {
        Batch batch = Batch.with()
                .into("OrderId:INT", "Unit Price:STRING", "margin_percent:INT", "note:STRING")
                .read("unit_price,Margin %,ORDER ID\n007,5,1\n");
        assertThat(batch.table()).isEqualTo("Unit Price STRING, margin_percent INT, OrderId INT / 007|5|1");
        assertThat(batch.result().mapping()).contains(new FileResult.Mapping("ORDER ID", "OrderId"));
        assertThat(batch.notes()).contains("lacks note");
    }

    @Test
    void refusesColumnsThatTheTableLacksOrThatCannotBeChecked() {
        assertThat(Batch.with().into("id:INT").read("id,extra\n1,x\n").refusal())
                .contains("extra", "exclude", "rename");
        assertThat(Batch.with()
                        .into("id:INT", "amount:INT")
                        .read("id,amout\n1,2\n")
                        .refusal())
                .contains("amout", "amount");
        assertThat(Batch.with().into("id:INT", "q11:INT").read("id,q1_1\n1,2\n").refusal())
                .contains("q1_1");
        assertThat(Batch.with()
                        .into("id:INT", "Margin %:INT")
                        .read("id,Margin $\n1,2\n")
                        .refusal())
                .contains("Margin $");
        assertThat(Batch.with()
                        .into("id:INT", "tags:ARRAY<INT>")
                        .read("id,tags\n1,x\n")
                        .refusal())
                .contains("ARRAY<INT>", "exclude");
    }

    @Test
    void renamesExcludesAndTypes() {
        Batch batch = Batch.with(
                        "rename=Cust No:customer,Amt:amount",
                        "exclude=secret,typo",
                        "types=customer:string,amt:decimal(9,2)")
                .read("cust_no,Secret,Amt\n7,x,1.5\n");
        assertThat(batch.table()).isEqualTo("customer STRING, amount DECIMAL(9,2) / 7|1.5");
        assertThat(batch.notes()).contains("\"typo\", which exclude names");
        assertThat(Batch.with("rename=a:b").read("a,b\n1,2\n").refusal()).contains("two fields", "rename");
    }

    @Test
    void excludesEveryFieldOfTheName() {
        assertThat(Batch.with("exclude=ssn").read("id,ssn,SSN\n1,2,3\n").table())
                .isEqualTo("id BIGINT / 1");
    }
}
