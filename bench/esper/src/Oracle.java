import com.espertech.esper.common.client.*;
import com.espertech.esper.common.client.configuration.Configuration;
import com.espertech.esper.common.client.hook.exception.*;
import com.espertech.esper.compiler.client.EPCompileException;
import com.espertech.esper.runtime.client.*;
import com.google.gson.*;
import java.util.*;

/** Answers {epl, scenario} with the rows of the statements named q…: {expected, runtimeErrors} or {error, message}. */
public final class Oracle {
    private static final List<String> errors = new ArrayList<>();
    private static String lastModule;
    private static EPCompiled compiled;

    public static final class ErrorCollector implements ExceptionHandlerFactory {
        public ExceptionHandler getHandler(ExceptionHandlerFactoryContext context) {
            return failure -> errors.add(String.valueOf(failure.getThrowable()));
        }
    }

    public static void main(String[] arguments) throws Exception {
        Esper.serve(Oracle::answer);
    }

    private static JsonElement answer(JsonObject request) {
        String module = request.get("epl").getAsString();
        try {
            if (!module.equals(lastModule)) compiled = Esper.compile(module);
            lastModule = module;
        } catch (EPCompileException | RuntimeException refusal) {
            return Esper.GSON.toJsonTree(Map.of("error", true, "message", String.valueOf(refusal.getMessage())));
        }
        errors.clear();
        Configuration configuration = Esper.configuration();
        configuration.getRuntime().getExceptionHandling().addClass(ErrorCollector.class);
        // Esper ignores these annotations unless it is told not to.
        configuration.getRuntime().getExecution().setPrioritized(module.matches("(?is).*@(priority|drop).*"));
        EPRuntime runtime = Esper.start(configuration);
        JsonArray rows = new JsonArray();
        try {
            run(runtime, request.getAsJsonArray("scenario"), rows);
        } catch (EPDeployException | RuntimeException | StackOverflowError failure) {
            errors.add("stopped: " + failure);
        }
        runtime.destroy();
        return Esper.GSON.toJsonTree(Map.of("expected", rows, "runtimeErrors", errors));
    }

    private static void run(EPRuntime runtime, JsonArray scenario, JsonArray rows) throws EPDeployException {
        EPEventService events = runtime.getEventService();
        for (EPStatement statement : runtime.getDeploymentService().deploy(compiled).getStatements()) {
            if (!statement.getName().startsWith("q")) continue;
            statement.addListener((inserted, removed, source, unused) -> {
                add(rows, events.getCurrentTime(), source.getName(), inserted, false);
                add(rows, events.getCurrentTime(), source.getName(), removed, true);
            });
        }
        for (JsonElement element : scenario) {
            JsonObject step = element.getAsJsonObject();
            events.advanceTimeSpan(step.get("time").getAsLong());
            if (!step.has("channel")) continue;
            String name = step.get("channel").getAsString();
            EventType type = runtime.getEventTypeService().getBusEventType(name);
            try {
                events.sendEventMap(Values.toEvent(step.getAsJsonObject("data"), type), name);
            } catch (EPException failure) {
                // A filter's error comes to the sender, who can go on with the next event.
                if (!(failure.getCause() instanceof ArithmeticException)) throw failure;
                errors.add(String.valueOf(failure.getCause()));
            }
        }
    }

    private static void add(JsonArray rows, long time, String statement, EventBean[] delivered, boolean removed) {
        if (delivered == null) return;
        for (EventBean event : delivered) {
            JsonObject row = new JsonObject();
            row.addProperty("time", time);
            row.addProperty("channel", statement);
            row.add("data", Values.toJson(event));
            if (removed) row.addProperty("removed", true);
            rows.add(row);
        }
    }
}
