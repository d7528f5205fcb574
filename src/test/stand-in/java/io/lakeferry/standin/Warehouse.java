package io.lakeferry.standin;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.spark.sql.SparkSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sessions and running statements, alike for both protocols. A statement runs on whatever becomes of its client. */
final class Warehouse {
    private static final Logger LOG = LoggerFactory.getLogger(Warehouse.class);

    private final Engine engine;
    private final Controls controls;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Map<UUID, SparkSession> sessions = new ConcurrentHashMap<>();
    private final Map<UUID, Operation> operations = new ConcurrentHashMap<>();

    Warehouse(Engine engine, Controls controls) {
        this.engine = engine;
        this.controls = controls;
    }

    /** Counts one request, and says whether it found the warehouse asleep. */
    boolean knock() {
        return controls.knock();
    }

    UUID openSession(String catalog, String schema, Map<String, String> settings) {
        UUID id = UUID.randomUUID();
        sessions.put(id, engine.session(catalog, schema, settings));
        return id;
    }

    void closeSession(UUID id) {
        sessions.remove(id);
    }

    void forgetSessions() {
        sessions.clear();
    }

    /** Empty if the session is unknown. */
    Optional<Operation> submit(UUID sessionId, String sql, List<Parameter> parameters) {
        SparkSession session = sessions.get(sessionId);
        if (session == null) {
            return Optional.empty();
        }
        Fault fault = controls.receive(sql);
        Operation operation = new Operation();
        fault.began();
        threads.execute(() -> run(operation, session, sql, parameters, fault));
        if (fault.replacesReply()) {
            if (fault.action() != Fault.Action.DROP_AND_HOLD) {
                operation.awaitEnd();
            }
            throw new InjectedReply(fault.action());
        }
        operations.put(operation.id(), operation);
        return Optional.of(operation);
    }

    Optional<Operation> operation(UUID id) {
        return Optional.ofNullable(operations.get(id));
    }

    void closeOperation(UUID id) {
        operations.remove(id);
    }

    private void run(Operation operation, SparkSession session, String sql, List<Parameter> parameters, Fault fault) {
        long start = System.nanoTime();
        String outcome = "done";
        try {
            controls.awaitAwake();
            fault.at(Fault.Moment.BEFORE_START);
            Result result = engine.run(session, sql, parameters, fault);
            fault.at(Fault.Moment.AFTER_COMMIT);
            operation.end(new Operation.Succeeded(fault.reported(result)));
        } catch (Throwable failed) {
            SqlError error = SqlError.of(failed);
            outcome = error.getMessage();
            operation.end(new Operation.Failed(error));
        } finally {
            fault.ended();
        }
        LOG.info("{} ms: {} -> {}", (System.nanoTime() - start) / 1_000_000, sql, outcome);
    }
}
