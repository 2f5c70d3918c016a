import { addTo } from '../../base/structures/groups';
import type { Variant } from '../../kernel/subject';
import type { Parts } from '../inputs/parts';
import type { Trial } from './trial-runner';

/** Finds the variants that a run may have reached, in a time that does not grow with the whole subject. */
export class VariantIndex {
  private readonly byPoint = new Map<string, Variant[]>();
  /** Those that name no point, by element. */
  private readonly anywhere = new Map<string, Variant[]>();

  constructor(
    variants: readonly Variant[],
    private readonly parts: Parts,
  ) {
    for (const variant of variants) {
      for (const point of variant.reachedBy ?? []) addTo(this.byPoint, point, variant);
      if (!variant.reachedBy) addTo(this.anywhere, variant.element, variant);
    }
  }

  reachedIn({ reached, script }: Pick<Trial, 'reached' | 'script'>): Variant[] {
    const found = new Set<Variant>();
    for (const point of reached) for (const variant of this.byPoint.get(point) ?? []) found.add(variant);
    for (const [element, variants] of this.anywhere) {
      // A tab is in no part, and its settings bear on all.
      if (this.parts.runs(script, element) || !this.parts.isInAPart(element))
        for (const variant of variants) found.add(variant);
    }
    return [...found];
  }
}
