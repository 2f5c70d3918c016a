// What a live Node-RED knows that a recording must not keep.
import { isJsonObject, type Json } from '../../../base/input/json';
import { Secrets, type Variables } from '../../../base/secrets';
import { isPublicPart, mayBeSecret } from '../../../base/secrets/names';
import { findInVariable } from '../../../base/secrets/variables';
import { objectsIn, textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { MaskedFlow } from '../secrets/masked-flow';
import type { LiveTab } from './tab';

/** Read when the recording begins, as a deploy may be what ends it. */
export interface LiveSecrets {
  /** The variables of the process that the tab names. A headless run sees no others. */
  env: Record<string, string>;
  credentials: { node: FlowNode; name: string; value: string }[];
}

const MOST_SEARCHES = 500;

export function readLiveSecrets({ RED, plan }: LiveTab): LiveSecrets {
  const credentials = plan.file.nodes.flatMap((node) => {
    const own = (RED.nodes.getCredentials(node.id) ?? {}) as Record<string, Json>;
    // Those of the global variables are one level down.
    return Object.entries({ ...own, ...(isJsonObject(own.map) && own.map) }).flatMap(([name, value]) =>
      typeof value === 'string' && mayBeSecret(value) ? { node, name, value } : [],
    );
  });
  return { env: variablesNamedIn(plan.flow), credentials };
}

/** Names each secret as a replay will. Also gives the scenario's variables, which stand in for the live ones. */
export function learnSecrets(
  tab: LiveTab,
  { env, credentials }: LiveSecrets,
  lines: { inputs: Json[]; outputs: Json[] },
  notSecret?: string[],
): { secrets: Secrets; env: Variables } {
  const { found, origins } = new MaskedFlow(tab.source).typed;
  const secrets = new Secrets(notSecret, origins);
  for (const typed of found) secrets.learn(typed, typed.label);
  secrets.learnVariables(env);

  const variables = { ...env };
  const tested = new Set(tab.plan.flow.map(({ id }) => id));
  const isVariable = ({ node, name }: LiveSecrets['credentials'][number]): boolean =>
    tested.has(node.id) && objectsIn(node.env).some((variable) => textIn(variable.name) === name);
  const own = credentials.filter(isVariable);
  for (const name of new Set(own.map((credential) => credential.name))) {
    const values = own.filter((credential) => credential.name === name).map(({ value }) => value);
    secrets.learnAsOne(name, values);
    variables[name] = values[0] as string;
  }
  for (const credential of credentials)
    if (!isVariable(credential) && !isPublicPart(credential.name))
      secrets.learn(credential, `${credential.name} in ${credential.node.id}`);

  // Another tab, or a node's own code, may pass on a variable that this tab does not name.
  const others = Object.entries(variablesNamedIn(tab.plan.file.nodes)).filter(([name]) => !(name in env));
  secrets.learnVariables(Object.fromEntries(others));
  for (const [name, value = ''] of Object.entries(process.env))
    if (!(name in env) && name !== 'PWD')
      for (const secret of findInVariable(name, value)) secrets.learn(secret);

  for (const input of lines.inputs) secrets.learnFrom(input);
  // An input may show itself to be a secret only by where the flow puts it.
  const inputs = JSON.stringify(lines.inputs);
  let searches = 0;
  const cameIn = (value: string): boolean =>
    origins?.(value) === undefined &&
    (++searches > MOST_SEARCHES || inputs.includes(JSON.stringify(value).slice(1, -1)));
  const answers = new Map<string, boolean>();
  for (const output of lines.outputs)
    secrets.learnFrom(
      output,
      (value) => answers.get(value) ?? answers.set(value, cameIn(value)).get(value) === true,
    );
  return { secrets, env: secrets.concealVariables(variables) };
}

function variablesNamedIn(flow: FlowNode[]): Record<string, string> {
  const names = new Set<string>();
  const text = JSON.stringify(flow, (_key, value: unknown) => {
    const settings: unknown[] = typeof value === 'object' && value !== null ? Object.values(value) : [];
    if (settings.includes('env'))
      for (const setting of settings) if (typeof setting === 'string') names.add(setting);
    return value;
  });
  for (const [, name = ''] of text.matchAll(/(?:\$[{(]|\benv(?:\.get)?\(\s*\\?["'`]|\{\{\s*env\.)(\w+)/g))
    names.add(name);
  return Object.fromEntries(
    Object.entries(process.env).filter((entry): entry is [string, string] => names.has(entry[0])),
  );
}
