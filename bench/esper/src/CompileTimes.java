import com.espertech.esper.compiler.client.EPCompileException;
import com.google.gson.*;
import java.lang.management.ManagementFactory;

/** Answers {modules} with the milliseconds that each takes to compile, without deploying it; null if it is refused. */
public final class CompileTimes {
    public static void main(String[] arguments) throws Exception {
        Esper.serve(request -> {
            JsonArray times = new JsonArray();
            for (JsonElement module : request.getAsJsonArray("modules")) times.add(time(module.getAsString()));
            return times;
        });
    }

    private static Double time(String module) {
        long began = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        try {
            Esper.compile(module);
            return (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - began) / 1e6;
        } catch (EPCompileException refusal) {
            return null;
        }
    }
}
