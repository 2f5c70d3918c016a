// Rules: templates for common needs, which expand to a specification. docs/rules.md describes them.
import { readSource, type Source } from '../../input/files';
import { InputError } from '../../input/input-error';
import { isJsonObject } from '../../input/json';
import { parseYaml } from '../../input/yaml';
import { checkRules, RuleError, type Locate } from './rule';
import { writeRule } from './templates';
import { Names } from './text';
import { RuleWriter } from './writer';

export type { EventFilter, Rule, Selector } from './rule';

/** The text of one specification that holds all the rules. `locate` gets paths within the list. */
export function expandRules(rules: unknown, locate: Locate = () => undefined): string {
  const names = new Names();
  const written = checkRules({ rules }, (path) => locate(path.slice(1))).rules.map((rule, index) => {
    const out = new RuleWriter(rule, names);
    try {
      return { main: writeRule(rule, out), out };
    } catch (error) {
      if (!(error instanceof RuleError)) throw error;
      const which = rule.name === undefined ? index + 1 : JSON.stringify(rule.name);
      throw new InputError(`rule ${which}: ${error.message}`, locate([index, ...error.path]));
    }
  });
  const paragraphs = [
    ...written.map(({ out }) => out.declarations),
    [`Main = ${written.map(({ main }) => main).join('\n  /\\ ')};`],
    ...written.map(({ out }) => out.equations),
  ];
  return `${paragraphs.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}

/** Reads a specification's file. One in YAML or JSON holds rules, as a list or under `rules`. */
export function readSpecification(file: string): Source {
  const source = readSource(file);
  if (!/\.(ya?ml|json)$/i.test(file)) return source;
  const { value, placeOf } = parseYaml(source);
  const key = isJsonObject(value) ? Object.keys(value).find((name) => /^rules$/i.test(name)) : undefined;
  if (key === undefined && !Array.isArray(value))
    throw new InputError('this file has no list of rules, alone or under "rules"', placeOf([]));
  const [rules, at] = key !== undefined && isJsonObject(value) ? [value[key], [key]] : [value, []];
  // Line numbers in violations are those of the expansion, and the name must not suggest the file's own.
  return { name: `${file} (expanded)`, text: expandRules(rules, (path) => placeOf([...at, ...path])) };
}
