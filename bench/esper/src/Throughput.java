import com.espertech.esper.common.client.*;
import com.espertech.esper.common.client.configuration.Configuration;
import com.espertech.esper.compiler.client.util.EPCompiledIOUtil;
import com.espertech.esper.runtime.client.*;
import com.google.gson.*;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.util.*;

/** Deploys {epl, jar, ring}, and then answers each {events} by sending that many more from the ring. */
public final class Throughput {
    private static final com.sun.management.OperatingSystemMXBean SYSTEM =
        (com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();

    private EPEventService service;
    private EventSender[] senders;
    private Object[] ring;
    private long sent;
    private long rows;

    public static void main(String[] arguments) throws Exception {
        Throughput run = new Throughput();
        Esper.serve(request -> request.has("epl") ? run.deploy(request) : run.send(request.get("events").getAsLong()));
    }

    /** Without the locks and latches that only several sending threads need, as Esper's manual advises. */
    private static Configuration singleThreaded() {
        Configuration configuration = Esper.configuration();
        configuration.getRuntime().getExecution().setDisableLocking(true);
        configuration.getRuntime().getThreading().setListenerDispatchPreserveOrder(false);
        configuration.getRuntime().getThreading().setInsertIntoDispatchPreserveOrder(false);
        return configuration;
    }

    private JsonElement deploy(JsonObject request) throws Exception {
        // A thousand statements take most of a minute to compile, so the result is kept.
        File jar = new File(request.get("jar").getAsString());
        if (!jar.exists()) EPCompiledIOUtil.write(Esper.compile(request.get("epl").getAsString()), jar);
        EPRuntime runtime = Esper.start(singleThreaded());
        service = runtime.getEventService();
        for (EPStatement statement : runtime.getDeploymentService().deploy(EPCompiledIOUtil.read(jar)).getStatements()) {
            statement.addListener((inserted, removed, source, unused) -> rows += inserted == null ? 0 : inserted.length);
        }
        JsonArray events = request.getAsJsonArray("ring");
        Map<String, EventSender> senderOfType = new HashMap<>();
        senders = new EventSender[events.size()];
        ring = new Object[events.size()];
        for (int i = 0; i < ring.length; i++) {
            JsonObject event = events.get(i).getAsJsonObject();
            String type = event.get("type").getAsString();
            senders[i] = senderOfType.computeIfAbsent(type, service::getEventSender);
            ring[i] = Values.toEvent(event.getAsJsonObject("data"), runtime.getEventTypeService().getBusEventType(type));
        }
        return new JsonObject();
    }

    private JsonElement send(long events) {
        long began = System.nanoTime();
        long cpuBefore = SYSTEM.getProcessCpuTime();
        for (long left = events; left > 0; left--) sendNext();
        double seconds = (System.nanoTime() - began) / 1e9;
        double cpuSeconds = (SYSTEM.getProcessCpuTime() - cpuBefore) / 1e9;
        return Esper.GSON.toJsonTree(Map.of("rows", rows, "seconds", seconds, "cpuSeconds", cpuSeconds));
    }

    private void sendNext() {
        if (sent % 10 == 0) service.advanceTime(sent);
        int at = (int) (sent++ & (ring.length - 1));
        senders[at].sendEvent(ring[at]);
    }
}
