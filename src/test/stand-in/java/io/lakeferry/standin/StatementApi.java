package io.lakeferry.standin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;

/** The Statement Execution API, as far as the driver uses it. */
record StatementApi(Warehouse warehouse) {
    static final String ROOT = "/api/2.0/sql/";

    void serve(Call call) throws IOException {
        String[] path = call.path().substring(ROOT.length()).split("/");
        String id = path.length > 1 ? path[1] : "";
        switch (call.method() + " " + path[0] + (path.length > 2 ? "/" + path[2] : "")) {
            case "POST warehouses/sessions" -> openSession(call, id);
            case "DELETE sessions" -> {
                warehouse.closeSession(UUID.fromString(id));
                call.answer(Map.of());
            }
            case "POST statements" -> execute(call);
            case "GET statements" -> report(call, warehouse.operation(UUID.fromString(id)), "statement " + id);
            case "POST statements/cancel" -> {
                warehouse.operation(UUID.fromString(id)).ifPresent(Operation::cancel);
                call.answer(Map.of());
            }
            case "DELETE statements" -> {
                warehouse.closeOperation(UUID.fromString(id));
                call.answer(Map.of());
            }
            default -> call.refuse(404, "ENDPOINT_NOT_FOUND", "No API found for " + call.path());
        }
    }

    private void openSession(Call call, String warehouseId) throws IOException {
        if (!warehouseId.equals(Router.WAREHOUSE_ID)) {
            call.refuse(404, "RESOURCE_DOES_NOT_EXIST", "The warehouse " + warehouseId + " was not found.");
            return;
        }
        JsonNode request = call.json();
        Map<String, String> settings = new HashMap<>();
        request.path("session_confs").forEachEntry((name, value) -> settings.put(name, value.asText()));
        try {
            UUID id = warehouse.openSession(
                    request.path("catalog").textValue(), request.path("schema").textValue(), settings);
            call.answer(Map.of("session_id", id));
        } catch (SqlError refused) {
            call.refuse(400, "BAD_REQUEST", refused.getMessage());
        }
    }

    private void execute(Call call) throws IOException {
        JsonNode request = call.json();
        List<Parameter> parameters = new ArrayList<>();
        for (JsonNode parameter : request.path("parameters")) {
            parameters.add(new Parameter(
                    parameter.path("ordinal").asInt(),
                    parameter.path("type").asText(),
                    parameter.path("value").textValue()));
        }
        UUID session = UUID.fromString(request.path("session_id").asText());
        report(call, warehouse.submit(session, request.path("statement").asText(), parameters), "session " + session);
    }

    private void report(Call call, Optional<Operation> operation, String sought) throws IOException {
        if (operation.isEmpty()) {
            call.refuse(404, "NOT_FOUND", "The " + sought + " was not found.");
            return;
        }
        ObjectNode answer = Call.JSON.createObjectNode();
        ObjectNode status =
                answer.put("statement_id", operation.get().id().toString()).putObject("status");
        boolean asleep = warehouse.knock();
        Operation.State state =
                asleep ? new Operation.Running() : operation.get().poll();
        if (state instanceof Operation.Succeeded succeeded) {
            status.put("state", "SUCCEEDED");
            describe(succeeded.result(), answer);
        } else if (state instanceof Operation.Failed failed) {
            status.put("state", "FAILED").put("sql_state", failed.error().sqlState());
            status.putObject("error")
                    .put("error_code", "BAD_REQUEST")
                    .put("message", failed.error().getMessage());
        } else if (state instanceof Operation.Cancelled) {
            status.put("state", "CANCELED");
        } else {
            status.put("state", asleep ? "PENDING" : "RUNNING");
        }
        call.answer(answer);
    }

    private static void describe(Result result, ObjectNode answer) throws IOException {
        int rows = result.rows().size();
        ObjectNode manifest = answer.putObject("manifest")
                .put("format", "ARROW_STREAM")
                .put("result_compression", "NONE")
                .put("total_row_count", rows)
                .put("total_chunk_count", Math.min(rows, 1));
        ArrayNode columns = manifest.putObject("schema")
                .put("column_count", result.schema().size())
                .putArray("columns");
        for (StructField field : result.schema().fields()) {
            ObjectNode column = Call.JSON
                    .createObjectNode()
                    .put("name", field.name())
                    .put("position", columns.size())
                    .put("type_name", typeName(field.dataType()))
                    .put("type_text", field.dataType().sql());
            if (field.dataType() instanceof DecimalType decimal) {
                column.put("type_precision", decimal.precision()).put("type_scale", decimal.scale());
            }
            columns.add(column);
        }
        ObjectNode data = answer.putObject("result");
        if (rows > 0) {
            ArrowResult arrow = ArrowResult.of(result);
            data.put("chunk_index", 0).put("row_offset", 0).put("row_count", rows);
            data.put("attachment", ArrayUtils.addAll(arrow.schema(), arrow.batch()));
        }
    }

    private static String typeName(DataType type) {
        String name = type.typeName().replaceAll("[( ].*", "").toUpperCase(Locale.ROOT);
        return switch (name) {
            case "INTEGER" -> "INT";
            case "VOID" -> "NULL";
            default -> name;
        };
    }
}
