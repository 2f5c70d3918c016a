// What the actions of the sidebar's routes share.
import type { NodeAPI } from 'node-red';
import { InputError } from '../../../lib/base/input/input-error';
import type { Call } from './routes';
import type { TabProject } from './tab-project';
import type { TabSession } from './tab-session';

export interface Context extends Call {
  RED: NodeAPI;
  tab: TabProject;
  session: TabSession;
}

export type Action = (context: Context) => unknown;

export function text(input: Call['input'], name: string): string {
  const value = input[name];
  if (typeof value === 'string') return value;
  throw new InputError(`"${name}" must be text`);
}

/** For an action that writes files. */
export const saving =
  (action: Action): Action =>
  (context) => {
    context.tab.checkWritable();
    context.session.checkIdle();
    const answer = action(context);
    context.session.changed();
    return answer;
  };
