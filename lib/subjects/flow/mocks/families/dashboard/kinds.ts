import type { FlowNode } from '../../../model/flow-node';
import type { Message } from '../../../runtime/internals';
import { visibleMessage } from '../../mock';
import { configNodes, pick, type Family, type NodeKind } from '../kind';

const SHOWN = ['payload', 'enabled', 'visible', 'className', 'class', 'options', 'ui_control', 'ui_update'];
/** Here the topic is a series or a title. Elsewhere nobody sees it. */
const SHOWS_TOPIC = /chart|toast|notification/;

/** What a person could see of a message: the usual properties, and those that the widget's settings name. */
function shown(config: FlowNode, msg: Message): Message {
  if (/template|markdown/.test(config.type))
    return pick(visibleMessage(msg), ...Object.keys(msg).filter(isContent));
  const texts = ['label', 'format', 'color', 'bgcolor', 'icon', 'tooltip', 'units', 'title'].map(
    (key) => config[key],
  );
  const named = [...texts.join(' ').matchAll(/\bmsg\.(\w+)/g)].map(([, key = '']) => key);
  if (config.valueType === 'msg') named.push(String(config.value).split(/[.[]/)[0] ?? '');
  const data = pick(msg, ...(SHOWS_TOPIC.test(config.type) ? ['topic'] : []), ...SHOWN, ...named);
  return config.mode === 'password' ? { ...data, payload: '[hidden]' } : data;
}

const isContent = (key: string): boolean => !['req', 'res', 'socketid', '_client'].includes(key);

const widget: NodeKind = { direction: 'widget', trace: shown };
const display: NodeKind = { direction: 'sink', trace: shown };

function all(kind: NodeKind, prefix: string, names: string): Record<string, NodeKind> {
  return Object.fromEntries(names.split(' ').map((name) => [prefix + name, kind]));
}

/** node-red-dashboard (`ui_`) and @flowfuse/node-red-dashboard (`ui-`) */
export const dashboard: Family = {
  replacement: 'a dashboard that the scenario operates',
  kinds: {
    ...configNodes('ui_base', 'ui_tab', 'ui_group', 'ui_link', 'ui_spacer'),
    ...all(widget, 'ui_', 'button switch slider numeric dropdown text_input date_picker colour_picker form'),
    ...all(widget, 'ui_', 'template toast ui_control audio chart'),
    ...all(display, 'ui_', 'text gauge'),

    ...configNodes('ui-base', 'ui-page', 'ui-group', 'ui-theme', 'ui-link', 'ui-spacer'),
    ...all(
      widget,
      'ui-',
      'button button-group switch slider number-input dropdown radio-group text-input form',
    ),
    ...all(widget, 'ui-', 'file-input table template markdown notification control audio gauge chart'),
    ...all(display, 'ui-', 'text progress'),
    'ui-event': { direction: 'source' },
  },
};
