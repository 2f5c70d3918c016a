// Puts together what the search and the user's scenarios have shown.
import { someOf } from '../../base/text/words';
import {
  bothAtOnce,
  runsIn,
  VERSIONS,
  type Both,
  type Edit,
  type Versions,
} from '../../kernel/comparison/versions';
import type { Shape } from '../../kernel/drawing';
import type { WorkerPool } from '../../kernel/workers/pool';
import type { Survey } from '../engine/survey';
import type { HistoryPlayer } from './history';
import type { Hunt } from './hunt';
import { byKind, type Comparison, type Difference, type EditReport } from './result';
import { asCode } from './sentences';

const MOST_TYPES_NAMED = 8;
const LONGEST_NOTE = 240;

interface Setting {
  versions: Versions;
  surveys: Both<Survey>;
  player: HistoryPlayer;
  /** The kinds of part that get a stand-in. */
  undecidedTypes: string[];
}

export function conclude(
  { search, aim, goal, findings }: Hunt,
  { versions, surveys, player, undecidedTypes }: Setting,
): Comparison {
  const points = new Set(
    player.played.flatMap(({ runs }) => VERSIONS.flatMap((version) => runs[version].reached ?? [])),
  );
  const isPlayed = ({ reachedBy }: Edit): boolean => reachedBy.some((point) => points.has(point));
  const edits = new Map(versions.edits.map((edit) => [edit.element, edit]));
  const found = [...findings.found.values()];
  const onlyInHistory = [...player.differences.values()]
    .filter(({ node, kind }) => !found.some((each) => each.node === node && each.kind === kind))
    .map((difference): Difference => {
      const played = versions.edits.filter(isPlayed);
      const before = played.filter((edit) => aim.after([edit]).has(difference.node));
      return { ...difference, causes: (before.length > 0 ? before : played).map(({ element }) => element) };
    });
  const differences = [...found, ...onlyInHistory]
    .map((difference) => ({
      ...difference,
      causes: difference.causes.filter((element) => edits.has(element)),
    }))
    .sort(byKind);

  const causes = new Set(differences.flatMap((difference) => difference.causes));
  const reached = new Set(aim.map.elementsIn([...search.corpus.holders.keys(), ...points]));
  const whyUnreached = ({ at }: Edit): string | undefined => {
    const { obstacles = {} } = aim.parts.catalogue.world;
    const before = aim.before(at);
    const last = before.find((element) => reached.has(element));
    const obstacle = before.find((element) => obstacles[element]);
    if (last !== undefined)
      return `messages got as far as ${asCode(versions.parts.get(last)?.place ?? last, LONGEST_NOTE)}`;
    if (obstacle === undefined) return undefined;
    const where = at.includes(obstacle) ? '' : `${versions.parts.get(obstacle)?.place ?? obstacle}: `;
    return asCode(where + String(obstacles[obstacle]), LONGEST_NOTE);
  };
  const reportOf = (edit: Edit): EditReport => {
    const { element, place, type, change, settings } = edit;
    const isReached = goal.reached.has(edit) || isPlayed(edit);
    const isStandIn = change === 'changed' && undecidedTypes.includes(type);
    const unseen = isStandIn ? 'a stand-in takes its place, and reads none of its settings' : edit.unseen;
    const note = isReached ? unseen : whyUnreached(edit);
    return { node: element, place, change, settings, reached: isReached, ...(note && { note }) };
  };
  const affected = [...aim.after()].filter((element) => aim.map.places.has(element));
  const types = undecidedTypes.map((type) => `"${type}"`);
  return {
    differences,
    edited: versions.edits
      .filter(({ element, change }) => change !== 'reordered' || causes.has(element))
      .map(reportOf),
    proved: false,
    tries: search.tries,
    affected,
    coverage: { reached: affected.filter((element) => reached.has(element)).length, total: affected.length },
    history: player.history,
    notes: [...player.notes, ...surveys.new.about.notes],
    warnings:
      types.length > 0
        ? [`stand-ins, which do nothing by themselves, replace ${someOf(types, MOST_TYPES_NAMED)}`]
        : [],
  };
}

/** Each without the parts that only the other has. */
export async function drawingsOf(
  pools: Both<WorkerPool>,
  { parts }: Versions,
): Promise<Comparison['drawings']> {
  const { old, new: now } = await bothAtOnce(async (version) => {
    const drawing = await pools[version].ask('drawing');
    const own = (shapes: Shape[]): Shape[] =>
      shapes.filter(({ element }) => runsIn(parts.get(element), version));
    return (
      drawing && {
        ...drawing,
        sheets: drawing.sheets.map((sheet) => ({ ...sheet, shapes: own(sheet.shapes) })),
      }
    );
  });
  return old && now && { old, new: now };
}
