import type { Source } from '../../../lib/base/input/files';
import type { Specification } from '../../../lib/spec';
import { specEngine } from '../shared/engines';

const MAX_KEPT = 32;
const kept = new Map<string, Specification>();

/** Parses a specification once, although a campaign deploys it thousands of times. */
export function parseOnce(source: Source): Specification {
  const key = `${source.name}\n${source.text}`;
  let specification = kept.get(key);
  if (!specification) {
    specification = specEngine().parseSpecification(source);
    if (kept.size >= MAX_KEPT) kept.clear();
    kept.set(key, specification);
  }
  return specification;
}
