package io.lakeferry.standin;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;

/** The server's side of the test fixture. */
record ControlApi(Controls controls, Warehouse warehouse, Storage storage) {
    void serve(Call call) throws IOException, InterruptedException {
        JsonNode request = call.json();
        Object answer = "done";
        switch (call.path()) {
            case "/control/inject" ->
                answer = controls.add(new Fault(Call.JSON.treeToValue(request, Fault.Order.class)));
            case "/control/hits" -> answer = controls.fault(request.asInt()).hits();
            case "/control/await-held" -> controls.fault(request.asInt()).awaitHeld();
            case "/control/release" -> controls.fault(request.asInt()).release();
            case "/control/statements" -> answer = controls.statements();
            case "/control/sleep" ->
                controls.sleep(
                        request.path("millis").asLong(),
                        request.path("requests").asInt());
            case "/control/forget-sessions" -> warehouse.forgetSessions();
            case "/control/external-location" ->
                storage.addExternalLocation(
                        request.get("container").asText(), request.get("sas").asText());
            case "/control/reset" -> controls.reset();
            default -> throw new IllegalArgumentException(call.path());
        }
        call.answer(answer);
    }
}
