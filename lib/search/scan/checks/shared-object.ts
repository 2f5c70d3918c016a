// A message or a stored value changes through a reference that something else holds too.
import type { CheckMaker, Suspicion } from '../check';
import { never } from '../values';

export const sharedObject: CheckMaker = () => ({
  watch: (run) =>
    (run.isOrdinary ? run.evidence.sharings : []).flatMap(
      ({ element, hop, stored, isHeld, list }): Suspicion | [] => {
        const output = run.outputAfter(stored?.reader ?? hop);
        const about = {
          kind: 'shared-object' as const,
          severity: 'warning' as const,
          element,
          output,
          expectation: output && never(output),
        };
        const place = run.placeOf(element);
        if (isHeld) {
          const message = `A message changes while it waits in ${place}, because its payload is an object that the flow goes on to change`;
          return { ...about, message, cure: 'Send a copy, with `RED.util.cloneMessage`.' };
        }
        if (list !== undefined) {
          const message = `${place} keeps one object several times in \`${list}\` and changes it, so every item has the last values`;
          return { ...about, message, cure: 'Make a new object for each item, such as `{ ...object }`.' };
        }
        if (!stored) {
          const message = `${place} sends one object several times and changes it in between, so every copy has the last values`;
          const cure =
            'Make a new object for each message or item, with `RED.util.cloneMessage` or `{ ...object }`.';
          return output ? { ...about, message, cure } : [];
        }
        // Many flows update their own record in place, and mean to.
        if (stored.wasRead && !stored.isLate && (stored.isOwn || !run.hop(hop).sends)) return [];
        const reader = run.hop(stored.reader).element;
        const how = stored.wasRead ? 'that it has read from' : 'that is also stored in';
        const who = reader === element ? 'its next message finds' : `${run.placeOf(reader)} then finds`;
        return {
          ...about,
          cause: `${element} ${stored.label}`,
          message: `${place} changes the object ${how} \`${stored.label}\`, so ${who} the stored value changed`,
          cure: 'Change a copy: use `RED.util.cloneMessage`, or tick "Deep copy value" in a change node.',
        };
      },
    ),
});
