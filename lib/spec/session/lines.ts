import type { Json } from '../../base/input/json';
import { keyOfRule } from '../rules/identity';
import { countsLate } from '../rules/old-messages';
import { outlineOf, type RuleOutline } from '../rules/outline';
import type { Views } from '../contract';
import type { Specification } from '../specification';
import { RuleCheck, WrittenCheck } from './checks';
import type { EventNames, Observation } from './observation';

export interface Selected {
  event: Json;
  /** Absent if it is the same to every rule. */
  views?: Views;
}

/** Picks from a flow's inputs and outputs what a specification would see of them in a test. */
export class LineFilter {
  private readonly checks: WrittenCheck | [RuleOutline, RuleCheck][];

  constructor(specification: Specification) {
    const outline = outlineOf(specification);
    this.checks = Array.isArray(outline)
      ? outline.map((rule) => [rule, new RuleCheck(rule)])
      : new WrittenCheck(outline);
  }

  select(observation: Observation, names: EventNames, isRetained = false): Selected | undefined {
    const { checks } = this;
    if (!Array.isArray(checks)) {
      const event = isRetained ? undefined : checks.select(observation, names);
      return event === undefined ? undefined : { event };
    }
    const forms = checks.map(([rule, check]) => {
      const form = check.select(observation, names);
      return form !== undefined && (!isRetained || countsLate(rule, form, 'retained')) ? form : null;
    });
    const event = forms.find((form) => form !== null);
    if (event === undefined) return undefined;
    let views: Views | undefined;
    for (const [at, [rule]] of checks.entries()) {
      const form = forms[at] ?? null;
      if (form === null ? rule.concerns(event) : form !== event) (views ??= {})[keyOfRule(rule)] = form;
    }
    return { event, views };
  }
}
