// Whether a service checks the rules that are typed into its monitor node.
import type { Node } from 'node-red';
import { isJsonObject, listIn } from '../../lib/base/input/json';
import type { ServiceClient } from '../../lib/probe/service-client';
import { editBetween, namesOf, type Identity } from '../../lib/spec/rules/identity';

const ASK_EVERY_MS = 10_000;

/** Nothing if they are the same. */
export function differenceBetween(typed: Identity[], served: Identity[]): string | undefined {
  const { added, removed } = editBetween(served, typed);
  const isEdited = ({ name }: Identity): boolean => added.some((rule) => rule.name === name);
  const others = removed.filter((rule) => !isEdited(rule));
  const parts = [
    ...(added.length > 0 ? [`does not check ${namesOf(added)} as typed in this node`] : []),
    ...(others.length > 0 ? [`checks ${namesOf(others)}, which this node lacks`] : []),
  ];
  return parts.length > 0 ? `the service ${parts.join(', and ')}` : undefined;
}

/** Asks the service for its rules now and then, until the node closes: it may be restarted with others. */
export function followRules(node: Node, client: ServiceClient, onRules: (served: Identity[]) => void): void {
  const stop = new AbortController();
  const ask = async (): Promise<void> => {
    // The link tells of a service that is away. One of an earlier release has no such route.
    const answer = await client
      .ask('rules', { answerMs: ASK_EVERY_MS, signal: stop.signal })
      .catch(() => undefined);
    const served = listIn(answer?.rules)
      .filter(isJsonObject)
      .map(({ key, name }) => ({ key: String(key), name: typeof name === 'string' ? name : undefined }));
    if (served.length > 0 && !stop.signal.aborted) onRules(served);
  };
  const timer = setInterval(() => void ask(), ASK_EVERY_MS).unref();
  void ask();
  node.on('close', () => {
    clearInterval(timer);
    stop.abort();
  });
}
