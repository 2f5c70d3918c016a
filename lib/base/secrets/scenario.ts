// The secrets of one run: those of its subject, of its variables and of its scenario's lines.
import { Secrets, type Found, type Origins, type Variables } from '.';
import type { RunSettings, Scenario } from '../events/event';
import { scenarioLabel } from '../events/scenario';
import { isScriptFile } from '../events/scenario-files';
import { readLines, splitLines, type Line } from '../input/files';
import { isJsonObject, parseExactJson, type Json } from '../input/json';
import { jsonAsWritten } from '../input/long-integer';
import { NAME_HINT } from './names';
import { PLACEHOLDER_MARK } from './placeholder';
import { SHAPE_HINT } from './shapes';
import { mapValues } from './walk';

/** What a subject's own text holds. */
export interface TypedSecrets {
  found: (Found & { label: string })[];
  origins?: Origins;
}

export interface RunSecrets {
  secrets: Secrets;
  env?: Variables;
  /** With the values of its placeholders, if any of them is known here. */
  revealed?: Scenario;
}

const MAY_HOLD_SECRET = new RegExp(`${NAME_HINT.source}|${SHAPE_HINT.source}|\\$buffer|@|Basic | -u`, 'i');

export function originsOf(typed: TypedSecrets, scenario: Scenario | undefined): Origins {
  let lineOf: Map<string, string> | undefined;
  return (text) => typed.origins?.(text) ?? (lineOf ??= linesOfTexts(scenario)).get(text);
}

/** Whether its lines hold a secret or a placeholder. If not, its run has the secrets of one with no scenario. */
export function addsSecrets(scenario: Scenario | undefined, { notSecret }: RunSettings): boolean {
  let secrets: Secrets | undefined;
  for (const { text, content } of contentsOf(scenario, MAY_HOLD_SECRET)) {
    (secrets ??= new Secrets(notSecret)).learnFrom(content);
    if (!secrets.isEmpty || text.includes(PLACEHOLDER_MARK)) return true;
  }
  return false;
}

export function secretsOfRun(
  typed: TypedSecrets,
  scenario: Scenario | undefined,
  settings: RunSettings,
): RunSecrets {
  const secrets = new Secrets(settings.notSecret, originsOf(typed, scenario));
  for (const found of typed.found) secrets.learn(found, found.label);
  const env = settings.env && secrets.learnVariables(settings.env);
  const changed = new Map<number, string>();
  let hasSuspects = false;
  for (const { value, text, number } of contentsOf(scenario, MAY_HOLD_SECRET)) {
    hasSuspects = true;
    if (secrets.reveal(value) === value) continue;
    changed.set(number, jsonAsWritten(secrets.reveal(parseExactJson(text, 'scenario', number))));
  }
  // Only now, so that what a line holds cannot give a value to another line's placeholder.
  if (hasSuspects)
    for (const { content } of contentsOf(scenario, MAY_HOLD_SECRET)) secrets.learnFrom(content);
  if (!scenario || changed.size === 0) return { secrets, env };
  const lines: string[] = [];
  for (const { text, number } of linesOf(scenario)) lines[number - 1] = changed.get(number) ?? text;
  return {
    secrets,
    env,
    revealed: {
      name: scenarioLabel(scenario),
      text: lines.join('\n'),
      approval: scenario.approval,
      test: scenario.test,
    },
  };
}

const linesOf = (scenario: Scenario): Iterable<Line> =>
  'text' in scenario ? splitLines([scenario.text], scenarioLabel(scenario)) : readLines(scenario.file);

/** A faulty line is passed over: the run reports it, with its place. */
function* contentsOf(
  scenario: Scenario | undefined,
  wanted: RegExp,
): Generator<{ value: Json; text: string; content: Json; number: number }> {
  if (!scenario || isScriptFile(scenarioLabel(scenario))) return;
  for (const { text, number } of linesOf(scenario)) {
    if (!wanted.test(text)) continue;
    let value: Json;
    try {
      value = JSON.parse(text) as Json;
    } catch {
      continue;
    }
    if (
      !isJsonObject(value) ||
      'step' in value ||
      (isJsonObject(value.control) && 'settings' in value.control)
    )
      continue;
    yield { value, text, content: value.data ?? value.control ?? null, number };
  }
}

/** By the first event that holds it. Comments and settings do not count, so that they may come and go. */
function linesOfTexts(scenario: Scenario | undefined): Map<string, string> {
  const events = new Map<string, string>();
  let count = 0;
  for (const { content } of contentsOf(scenario, /"(data|control)"/)) {
    const origin = `of event ${++count}`;
    mapValues(content, {
      value: (given) => (events.has(String(given)) || events.set(String(given), origin), given),
    });
  }
  return events;
}
