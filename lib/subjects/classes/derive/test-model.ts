// The test model: the ways in which each event can come about, and from those the scenarios.
import { InputError } from '../../../base/input/input-error';
import type { BusinessEvent, Requirements } from './requirements';

/** The events that lead up to one, and then that one. */
export interface EventPath {
  before: BusinessEvent[];
  event: BusinessEvent;
}

export interface TestModel {
  /** For each event, a path for each choice among the alternatives before it. */
  paths: EventPath[];
  /** The paths of the events that nothing follows. */
  scenarios: EventPath[];
  warnings: string[];
}

/** Alternatives multiply, so past this many only the paths that bring a new event are kept. */
const MOST_PATHS = 16;

export function testModelOf({ events }: Requirements): TestModel {
  const pasts = new Map<BusinessEvent, BusinessEvent[][]>();
  const warnings: string[] = [];
  for (const event of events) {
    let ways: BusinessEvent[][] = [[]];
    for (const alternatives of event.after) {
      const options = alternatives.flatMap((other) =>
        (pasts.get(other) ?? []).map((past) => [...past, other]),
      );
      const joined = ways.flatMap((way) => options.map((option) => new Set([...way, ...option])));
      // A way that takes two alternatives of one choice is no path, unless there is no other.
      const pure = joined.filter((way) =>
        [...way, event].every(({ after }) =>
          after.every((choice) => choice.filter((each) => way.has(each)).length <= 1),
        ),
      );
      const lists = (pure.length > 0 ? pure : joined).map((way) => events.filter((each) => way.has(each)));
      ways = [...new Map(lists.map((list) => [list.map(({ name }) => name).join('\n'), list])).values()];
      if (ways.length <= MOST_PATHS) continue;
      const seen = new Set<BusinessEvent>();
      ways = ways.filter((way) => way.filter((each) => seen.size < seen.add(each).size).length > 0);
      warnings.push(
        `"${event.name}" can come about in more than ${MOST_PATHS} ways; enough are taken to have each event before it once`,
      );
    }
    pasts.set(event, ways);
  }
  const paths = events.flatMap((event) => (pasts.get(event) ?? []).map((before) => ({ before, event })));
  paths.forEach(checkObjects);
  const followed = new Set(events.flatMap(({ after }) => after.flat()));
  return {
    paths,
    scenarios: paths.filter(({ event }) => !followed.has(event)),
    warnings: [...new Set(warnings)],
  };
}

/** The classes of the objects that an event creates, by their names. */
export const createdBy = ({
  object,
  creates,
  others = new Map<string, string>(),
}: BusinessEvent): Map<string, string> =>
  new Map([...(object && creates ? [[object, creates] as const] : []), ...others]);

export const creatorOf = (object: string, events: BusinessEvent[]): BusinessEvent | undefined =>
  events.find(
    (event) => (event.creates !== undefined && event.object === object) || event.others?.has(object),
  );

function checkObjects({ before, event }: EventPath): void {
  const all = [...before, event];
  const creators = new Map<string, BusinessEvent>();
  for (const each of all) {
    for (const object of createdBy(each).keys()) {
      const first = creators.get(object);
      if (first)
        throw new InputError(
          `"${first.name}" and "${each.name}" both create "${object}"; give one another name with "as"`,
          each.place,
        );
      creators.set(object, each);
    }
  }
  const used = [event.object ?? [], ...event.links.map(({ between }) => between)].flat();
  const missing = used.find((object) => !creators.has(object));
  if (missing !== undefined)
    throw new InputError(
      `no event before "${event.name}" creates "${missing}"; name the one that does in "after"`,
      event.place,
    );
}
