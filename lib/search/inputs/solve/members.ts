// Gives a script the members and the forms that a run missed.
import { fieldOf, isJsonObject, type Json } from '../../../base/input/json';
import { ANY_NAME, type Need } from '../../../kernel/subject/clues';
import { fieldAt, isTagged, unfolded } from '../fields';
import type { Script } from '../script';
import { asBytes, bytesIn } from './bytes';
import { renewed, resized } from './collections';
import { originsOf } from './origins';
import { LIKENESS } from './relation';
import { splits } from './texts';
import { sharedEnding, type Part, type Proposal, type Scene } from './scene';

const MOST_ORIGINS = 6;
const LONGEST_LIST = 130;

const indexIn = (name: string): number | undefined =>
  name === ANY_NAME ? 0 : /^\d+$/.test(name) && Number(name) < LONGEST_LIST ? Number(name) : undefined;

/** `held` with a value of `leaf` at the names. Each item of a list gets what one of them needs. */
function grown(held: Json | undefined, [name, ...rest]: string[], leaf: () => Json, scene: Scene): Json {
  if (name === undefined) return leaf();
  const owner = unfolded(held);
  if (owner !== held) return JSON.stringify(grown(owner, [name, ...rest], leaf, scene));
  const isRecord = isJsonObject(owner) && !isTagged(owner);
  const [index, bytes] = [indexIn(name), bytesIn(owner)];
  if (name === 'length' && rest.length === 0 && !isRecord) return [scene.freshNumber(), scene.freshNumber()];
  if (index === undefined || (isRecord && Object.keys(owner).length > 0 && name !== '0' && name !== ANY_NAME))
    return {
      ...(isRecord && owner),
      [name]: grown(isRecord ? fieldAt(owner, [name]) : undefined, rest, leaf, scene),
    };
  if (bytes && rest.length === 0)
    return asBytes(Buffer.from(resized([...bytes], index + 1, () => scene.freshNumber())));
  const items = Array.isArray(owner) ? owner : [];
  return resized(items, Math.max(items.length, index + 1), (like) => renewed(like, scene)).map((item, at) =>
    at === index || (rest.length > 0 && fieldAt(item, rest) === undefined)
      ? grown(item, rest, leaf, scene)
      : item,
  );
}

/** The world is asked about the deepest part that changes, since it may allow no change of the whole. */
function withMember(scene: Scene, part: Part, names: string[], leaf: () => Json): Script | undefined {
  const [name, ...rest] = names;
  const owner = unfolded(part.value);
  if (name === undefined || !isJsonObject(owner) || isTagged(owner) || indexIn(name) !== undefined)
    return scene.with(part, grown(part.value, names, leaf, scene));
  const [path, value] = [[...part.path, name], fieldAt(owner, [name])];
  if (value !== undefined) return withMember(scene, { ...part, path, value }, rest, leaf);
  return scene.with({ ...part, path }, grown(undefined, rest, leaf, scene));
}

/** Puts a value where the names alone say that the run looked for it. */
export function byNames(scene: Scene, names: string[], leaf: () => Json): Proposal[] {
  const proposals: Proposal[] = [];
  for (const part of scene.parts) {
    // A control line may hold a message one level down.
    const isWhole =
      part.path.length === 0 ||
      (part.path.length === 1 && part.path[0] !== 'payload' && fieldOf(part.value, 'payload') !== undefined);
    const known = isWhole
      ? 0
      : names.findLastIndex((name, at) => name === String(part.path.at(-1)) && at < names.length - 1) + 1;
    if (isWhole ? names.length === 0 || names[0] === ANY_NAME : known === 0) continue;
    const weight =
      2 + Math.min(sharedEnding(part.path, names.slice(0, known)), 2) + scene.recency(part.index);
    proposals.push({ weight, make: () => withMember(scene, part, names.slice(known), leaf) });
  }
  return proposals;
}

/** A list that the run cut out of a text gets its missing piece in that text. */
function morePieces(scene: Scene, owner: Json | undefined, [name = '']: string[]): Proposal[] {
  const index = indexIn(name);
  if (!Array.isArray(owner) || index === undefined) return [];
  return scene.parts.flatMap((part) =>
    (typeof part.value === 'string' ? splits(part.value) : [])
      .filter(([, pieces]) => pieces.length === owner.length && pieces[0]?.trim() === String(owner[0]))
      .map(([separator, pieces]) => ({
        weight: LIKENESS.same + scene.recency(part.index),
        make: () =>
          scene.with(part, resized(pieces, index + 1, () => String(scene.freshNumber())).join(separator)),
      })),
  );
}

export function solveMember(
  scene: Scene,
  { owner, missing, path }: Extract<Need, { kind: 'member' }>,
): Proposal[] {
  const leaf = (): Json => scene.freshNumber();
  const found = originsOf(scene, owner, path)
    .slice(0, MOST_ORIGINS)
    .map(({ part, weight, write }): Proposal => {
      // The run may have parsed a text to get a number, and will parse an object as well.
      const isParsed =
        typeof part.value === 'string' && typeof owner !== 'string' && unfolded(part.value) === part.value;
      const parsed = (): Script | undefined => {
        const text = write(grown(owner, missing, leaf, scene));
        return text === undefined ? undefined : scene.with(part, text);
      };
      return { weight, make: isParsed ? parsed : () => withMember(scene, part, missing, leaf) };
    });
  return [
    ...found,
    ...morePieces(scene, owner, missing),
    ...(path ? byNames(scene, [...path, ...missing], leaf) : []),
  ];
}

/** The plainest samples stand for any value of their type. */
function freshLike(sample: Json, scene: Scene): Json {
  if (sample === 'example') return scene.freshText();
  return renewed(Array.isArray(sample) && sample.length === 1 ? [...sample, ...sample] : sample, scene);
}

export function solveForm(
  scene: Scene,
  { actual, sample, path = [] }: Extract<Need, { kind: 'form' }>,
): Proposal[] {
  const found = originsOf(scene, actual, path)
    .slice(0, MOST_ORIGINS)
    .flatMap(({ part, weight, write }): Proposal[] => {
      const put = (value: Json | undefined): Script | undefined => scene.with(part, value);
      const isItem = Array.isArray(sample) && sample.length > 0 && isJsonObject(actual);
      const isJsonText = sample === '{}' && typeof part.value === 'object';
      // A flow may rewrite a date before it parses it, and then expects the spelling of a database.
      const date = typeof sample === 'string' ? /^(\d{4}-\d\d-\d\d)T([\d:]{8})/.exec(sample) : null;
      // A text that lacks a separator may be the right first piece.
      const pieces =
        typeof sample === 'string' && !date && typeof actual === 'string' ? /^\d+(\D.*)/s.exec(sample) : null;
      return [
        ...(pieces
          ? [{ weight: weight + 0.1, make: () => put(write(`${String(actual)}${pieces[1]}`) ?? sample) }]
          : []),
        ...(date ? [{ weight: weight - 0.1, make: () => put(`${date[1]} ${date[2]}`) }] : []),
        ...(isItem ? [{ weight: weight + 0.1, make: () => put([part.value]) }] : []),
        ...(isJsonText ? [{ weight: weight + 0.1, make: () => put(JSON.stringify(part.value)) }] : []),
        ...(sample === null ? [{ weight: weight + 0.1, make: () => put(undefined) }] : []),
        { weight, make: () => put(write(freshLike(sample, scene)) ?? freshLike(sample, scene)) },
      ];
    });
  return [...found, ...(actual === undefined ? byNames(scene, path, () => freshLike(sample, scene)) : [])];
}
