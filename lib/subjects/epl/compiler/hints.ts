// `@Hint('…')`. One that changes rows in Esper is honoured or refused, and one that only tunes Esper is passed over.
import { CompileError, unsupported } from '../errors';
import type { Environment } from '../expressions/scope';
import { isNumeric } from '../expressions/typing';
import type { Hints } from '../runtime/contracts';
import type { Annotation, Statement } from '../syntax/statement-tree';

const FOR_SPEED = [
  ...['enable_window_subquery_indexshare', 'disable_window_subquery_indexshare', 'set_noindex'],
  ...['force_nested_iter', 'prefer_merge_join', 'disable_unique_implicit_idx', 'enable_outputlimit_opt'],
];
const FLAGS = [
  'disable_reclaim_group',
  'disable_whereexpr_moveto_filter',
  'disable_outputlimit_opt',
  'silent_delete',
];
const WITH_VALUE = ['reclaim_group_aged', 'reclaim_group_freq', 'max_filter_width'];
const WITH_LIST = ['index', 'exclude_plan', 'filterindex'];

interface Hint {
  value: string;
  at: Annotation;
}

export function hintsOf(statement: Statement, environment: Environment): Hints {
  const annotations = statement.annotations.filter(({ name }) => name.text.toLowerCase() === 'hint');
  const given = new Map(annotations.flatMap(hintsIn));
  // As in Esper, the frequency counts only beside the age.
  const [age, every] = [given.get('reclaim_group_aged'), given.get('reclaim_group_freq')];
  const keepsGroups = given.has('disable_reclaim_group');
  return {
    reclaim: age && {
      age: compileSeconds(age, environment),
      every: compileSeconds(every?.at === age.at ? every : age, environment),
      at: age.at,
    },
    keepsGroups,
    keepsWhere: given.has('disable_whereexpr_moveto_filter'),
    buffersOutput: given.has('disable_outputlimit_opt'),
    deletesSilently: given.has('silent_delete'),
  };
}

function hintsIn(at: Annotation): [string, Hint][] {
  const text = at.values.get('value');
  if (text?.kind !== 'literal' || text.type !== 'string') throw new CompileError('@Hint takes a string', at);
  // A list may hold commas and more parentheses.
  let flat = text.value;
  for (let depth = 0; depth < 10; depth++) flat = flat.replace(/\([^()]*\)/g, '#');
  return flat.split(',').flatMap((written): [string, Hint][] => {
    const [word = '', value] = written.split('=').map((part) => part.trim());
    const name = word.toLowerCase();
    if (name === 'iterate_only') throw unsupported('the hint iterate_only', at);
    const known =
      value === undefined ? [...FOR_SPEED, ...FLAGS, ...WITH_LIST.map((each) => `${each}#`)] : WITH_VALUE;
    if (known.includes(name)) return [[name, { value: value ?? '', at }]];
    if (WITH_VALUE.includes(name))
      throw new CompileError(`the hint ${name} needs a value, as in ${name}=10`, at);
    throw new CompileError(`there is no hint '${written.trim().replaceAll('#', '(…)')}'`, at);
  });
}

/** In milliseconds. It is undefined while a variable holds no length of time. */
function compileSeconds({ value, at }: Hint, environment: Environment): () => number | undefined {
  const variable = environment.variable(value);
  if (variable ? !isNumeric(variable.type) : !(Number(value) > 0))
    throw new CompileError(
      `the hint needs a number of seconds above 0 or a variable, and not '${value}'`,
      at,
    );
  return () => {
    const seconds = Number(variable ? variable.evaluate([]) : value);
    return seconds > 0 ? Math.round(1000 * seconds) : undefined;
  };
}
