// Rules: templates for common needs, which expand to a specification. docs/reference/rules.md describes them.
import { readSource, type Source } from '../../base/input/files';
import { parseExactJson } from '../../base/input/json';
import { holdsLong, plainJson } from '../../base/input/long-integer';
import { InputError } from '../../base/input/input-error';
import { isJsonObject } from '../../base/input/json';
import { parseYaml } from '../../base/input/yaml';
import { checkRule, RULE_LIMITS, RuleError, type Locate } from './rule';
import { writeRule } from './templates';
import { Names } from './text';
import { RuleWriter } from './writer';

export type { EventFilter, Rule, Selector } from './rule';

/** The text of one specification that holds all the rules. `locate` gets paths within the list. */
export function expandRules(rules: unknown, locate: Locate = () => undefined): string {
  if (!Array.isArray(rules) || rules.length === 0 || rules.length > RULE_LIMITS.rules)
    throw new InputError(`give a list of 1 to ${RULE_LIMITS.rules} rules`, locate([]));
  const names = new Names();
  const written = rules.map((given: unknown, index) => {
    const locateIn: Locate = (path) => locate([index, ...path]);
    try {
      // A node's form can save a long id only as a tag.
      const rule = checkRule(holdsLong(given) ? parseExactJson(plainJson(given), 'rules') : given, locateIn);
      const out = new RuleWriter(rule, names);
      return { main: writeRule(rule, out), out };
    } catch (error) {
      if (error instanceof RuleError)
        throw new InputError(`rule ${index + 1}: ${error.message}`, locateIn(error.path));
      throw error instanceof InputError
        ? new InputError(`rule ${index + 1}: ${error.reason}`, error.place)
        : error;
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
  const { value, placeOf } = parseYaml(source, { exact: true });
  const key = isJsonObject(value) ? Object.keys(value).find((name) => /^rules$/i.test(name)) : undefined;
  if (key === undefined && !Array.isArray(value))
    throw new InputError('this file has no list of rules, alone or under "rules"', placeOf([]));
  const [rules, at] = key !== undefined && isJsonObject(value) ? [value[key], [key]] : [value, []];
  // Line numbers in violations are those of the expansion, and the name must not suggest the file's own.
  return { name: `${file} (expanded)`, text: expandRules(rules, (path) => placeOf([...at, ...path])) };
}
