import com.espertech.esper.common.client.EPCompiled;
import com.espertech.esper.common.client.configuration.Configuration;
import com.espertech.esper.common.client.util.*;
import com.espertech.esper.compiler.client.*;
import com.espertech.esper.runtime.client.*;
import com.google.gson.*;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.TimeZone;

/** Esper on an external clock that starts at 0, behind one JSON request and one JSON answer a line. */
final class Esper {
    interface Service {
        JsonElement answer(JsonObject request) throws Exception;
    }

    static final Gson GSON = new GsonBuilder().serializeNulls().disableHtmlEscaping().create();
    private static int runtimes;

    static void serve(Service service) throws Exception {
        TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        // Esper's parser prints some of its complaints.
        System.setOut(System.err);
        for (String line; (line = in.readLine()) != null; ) {
            if (!line.isBlank()) out.println(GSON.toJson(service.answer(JsonParser.parseString(line).getAsJsonObject())));
        }
    }

    static Configuration configuration() {
        Configuration configuration = new Configuration();
        configuration.getRuntime().getThreading().setInternalTimerEnabled(false);
        configuration.getCompiler().getByteCode().setThreadPoolCompilerNumThreads(0);
        return configuration;
    }

    static EPCompiled compile(String module) throws EPCompileException {
        CompilerArguments arguments = new CompilerArguments(configuration());
        arguments.getOptions()
            .setAccessModifierEventType(type -> NameAccessModifier.PUBLIC)
            .setBusModifierEventType(type -> EventTypeBusModifier.BUS);
        return EPCompilerProvider.getCompiler().compile(module, arguments);
    }

    static EPRuntime start(Configuration configuration) {
        EPRuntime runtime = EPRuntimeProvider.getRuntime("runtime-" + runtimes++, configuration);
        runtime.getEventService().advanceTime(0);
        return runtime;
    }
}
