import com.espertech.esper.common.client.*;
import com.google.gson.*;
import java.lang.reflect.Array;
import java.util.*;

/** Between JSON and the values of Esper's events. */
final class Values {
    private static final long MAX_SAFE_INTEGER = (1L << 53) - 1;

    /** As the engine writes rows: NaN and the infinities are text, and a long past 2^53 is tagged. */
    static JsonElement toJson(Object value) {
        if (value == null) return JsonNull.INSTANCE;
        if (value instanceof EventBean event) {
            JsonObject object = new JsonObject();
            for (String name : event.getEventType().getPropertyNames()) object.add(name, toJson(event.get(name)));
            return object;
        }
        if (value instanceof Map<?, ?> map) {
            JsonObject object = new JsonObject();
            map.forEach((key, item) -> object.add(String.valueOf(key), toJson(item)));
            return object;
        }
        if (value instanceof Collection<?> items) return toJson(items.toArray());
        if (value.getClass().isArray()) {
            JsonArray array = new JsonArray();
            for (int i = 0; i < Array.getLength(value); i++) array.add(toJson(Array.get(value, i)));
            return array;
        }
        if (value instanceof Long whole && (whole > MAX_SAFE_INTEGER || whole < -MAX_SAFE_INTEGER)) {
            return toJson(Map.of("$bigint", whole.toString()));
        }
        if (value instanceof Float single) return toJson(single.doubleValue());
        if (value instanceof Number number && Double.isFinite(number.doubleValue())) return new JsonPrimitive(number);
        if (value instanceof Boolean flag) return new JsonPrimitive(flag);
        return new JsonPrimitive(value.toString());
    }

    static Map<String, Object> toEvent(JsonObject data, EventType type) {
        Map<String, Object> event = new HashMap<>();
        for (String name : data.keySet()) {
            boolean declared = type != null && Arrays.asList(type.getPropertyNames()).contains(name);
            FragmentEventType nested = declared ? type.getFragmentType(name) : null;
            Class<?> kind = declared ? type.getPropertyType(name) : Object.class;
            // Interned, as the keys in a Java program's source would be.
            event.put(name.intern(), toValue(data.get(name), kind, nested == null ? null : nested.getFragmentType()));
        }
        return event;
    }

    private static Object toValue(JsonElement json, Class<?> kind, EventType nested) {
        if (json.isJsonNull()) return null;
        if (json.isJsonObject()) return toEvent(json.getAsJsonObject(), nested);
        if (json instanceof JsonArray items) {
            Class<?> element = kind.isArray() ? kind.getComponentType() : Object.class;
            Object array = Array.newInstance(element, items.size());
            for (int i = 0; i < items.size(); i++) Array.set(array, i, toValue(items.get(i), element, nested));
            return array;
        }
        if (kind == Integer.class || kind == int.class) return json.getAsInt();
        if (kind == Long.class || kind == long.class) return json.getAsLong();
        if (kind == Float.class || kind == float.class) return Float.parseFloat(json.getAsString());
        if (kind == Double.class || kind == double.class) return Double.parseDouble(json.getAsString());
        JsonPrimitive primitive = json.getAsJsonPrimitive();
        if (primitive.isBoolean()) return primitive.getAsBoolean();
        if (primitive.isString()) return primitive.getAsString();
        double number = primitive.getAsDouble();
        return number == (int) number ? (Object) Integer.valueOf((int) number) : (Object) Double.valueOf(number);
    }
}
