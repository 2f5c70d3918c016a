import type { NodeAPI } from 'node-red';
import { defineMonitor, readSpecification, TYPE } from '../../app/node-logic/monitor';
import { embedLive } from '../../app/node-logic/monitor/embedded';
import { ruleTemplates, specEngine } from '../../app/node-logic/shared/engines';
import { messageOf } from '../../lib/base/input/input-error';
import { checkRoute, formRoute } from '../shared/admin';
import { connect, forgetConnection } from './external';

export default function register(RED: NodeAPI): void {
  defineMonitor(RED, undefined, (monitor, settings, turns, parts) => {
    // First, as a service needs no specification here, and so works even if the rules are wrong.
    if (settings.mode === 'external') Object.assign(monitor, connect(parts, turns));
    else forgetConnection(monitor);
    const source = readSpecification(monitor, settings);
    if (source && settings.mode !== 'external') monitor.link = embedLive(monitor, source);
  });
  checkRoute(RED, TYPE, 'specification', check);
  formRoute(RED, TYPE, 'expand', ({ rules }) => expand(rules));
}

/** Tells the form what is wrong with a specification as it is typed. */
function check(text: string): object {
  return { warnings: specEngine().parseSpecification({ name: 'specification', text }).warnings };
}

/** Gives the form the specification that its rules expand to, or what is wrong with them. */
function expand(rules: unknown): object {
  try {
    const specification = ruleTemplates().expandRules(rules);
    check(specification);
    return { specification };
  } catch (error) {
    return { error: messageOf(error) };
  }
}
