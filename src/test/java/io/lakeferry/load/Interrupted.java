package io.lakeferry.load;

import io.lakeferry.stage.Stage;
import io.lakeferry.stage.StageRoutes;
import io.lakeferry.testing.Desk;
import io.lakeferry.warehouse.CopyRoute;
import io.lakeferry.warehouse.Warehouse;
import io.lakeferry.wiring.Engine;
import io.lakeferry.wiring.HandLoad;
import io.lakeferry.wiring.Installation;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A real load, in which something happens at a chosen point: before or after its nth call of a method of the stage or
 * the warehouse. A point reads as {@code before copy 1}.
 */
final class Interrupted {
    /** The process is dead: nothing that it tries afterwards has any effect. */
    static final class Crash extends Error {
        private static final long serialVersionUID = 1;
    }

    static final Runnable CRASH = () -> {
        throw new Crash();
    };

    private static final Set<String> WATCHED = Set.of(
            "describe",
            "tableId",
            "query",
            "createTable",
            "evolve",
            "net",
            "transfer",
            "drop",
            "tablesStartingWith",
            "copy",
            "read",
            "createIfAbsent",
            "list",
            "prepareUpload",
            "routeHeaders");

    private final String point;
    private final Runnable event;
    private final Map<String, Integer> calls = new HashMap<>();
    private final List<String> passed = new ArrayList<>();
    private boolean dead;

    private Interrupted(String point, Runnable event) {
        this.point = point;
        this.event = event;
    }

    /** Loads {@code in/} into the desk's table, and gives the points that the load passed. */
    static List<String> load(Desk desk, Map<String, String> options, String point, Runnable event) {
        return load(desk, "in", options, point, event);
    }

    static List<String> load(Desk desk, String source, Map<String, String> options, String point, Runnable event) {
        Interrupted run = new Interrupted(point, event);
        try (Installation installation = desk.installation();
                Engine engine = new Engine(installation, Engine.Start.NO_LOADS, List.of())) {
            LoadServices real = engine.loader().services();
            Warehouse warehouse = run.watch(Warehouse.class, real.warehouse());
            Stage stage = run.watch(Stage.class, real.stage());
            LoadServices watched = new LoadServices(
                    warehouse,
                    real.warehouseSettings(),
                    new CopyRoute(engine.context(), warehouse),
                    stage,
                    new StageRoutes(engine.context(), stage),
                    real.keepStaged(),
                    real.spool(),
                    real.ledger(),
                    real.stop(),
                    real.operator(),
                    false);
            new Loader(watched).run(new HandLoad(List.of(source), desk.table(), options).in(engine.context()));
        } catch (Crash | RuntimeException thrown) {
            if (!run.isDead()) {
                throw thrown;
            }
        }
        if (!point.isEmpty() && !run.passed.contains(point)) {
            throw new AssertionError("The load never came to " + point + ", only to " + run.passed);
        }
        return run.passed;
    }

    private synchronized boolean isDead() {
        return dead;
    }

    private <T> T watch(Class<T> type, T real) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    String call = WATCHED.contains(method.getName()) ? next(method.getName()) : null;
                    pass("before ", call);
                    try {
                        Object result = method.invoke(real, arguments);
                        pass("after ", call);
                        return result;
                    } catch (InvocationTargetException thrown) {
                        throw thrown.getCause();
                    }
                }));
    }

    private synchronized String next(String method) {
        // The stage gives route headers only for a delete.
        String name = method.replace("routeHeaders", "delete").replace("prepareUpload", "upload");
        return name + " " + calls.merge(name, 1, Integer::sum);
    }

    private synchronized void pass(String moment, String call) {
        if (dead) {
            throw new Crash();
        } else if (call == null) {
            return;
        }
        passed.add(moment + call);
        if (point.equals(moment + call)) {
            try {
                event.run();
            } catch (Crash crash) {
                dead = true;
                throw crash;
            }
        }
    }
}
