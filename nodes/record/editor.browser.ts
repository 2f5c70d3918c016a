import { listTabs, registerNode } from '../shared/editor/editor-kit.browser';
import { isScenarioName } from '../../lib/base/events/scenario-name';
import { byteLimit, eventLimit, MAX_DAYS, MAX_EVENTS, MAX_MEGABYTES, TIME_LIMIT } from './limits';
import { checked, isDurationIn, optional } from '../shared/editor/checks.browser';

type Settings = Record<
  'tab' | 'folder' | 'file' | 'notSecret' | 'maxEvents' | 'maxMegabytes' | 'maxTime',
  string
>;

registerNode<Settings>('record', {
  defaults: {
    tab: { value: '' },
    folder: optional('', 'error.folder', (text) => !/^([\\/~]|\w:)|(^|[\\/])\.\.([\\/]|$)/.test(text)),
    file: optional('', 'error.file', isScenarioName),
    notSecret: { value: '' },
    maxEvents: checked(10_000, 'error.events', eventLimit, { most: MAX_EVENTS }),
    maxMegabytes: checked(5, 'error.size', byteLimit, { most: MAX_MEGABYTES }),
    maxTime: checked('1h', 'error.time', isDurationIn(TIME_LIMIT), { most: MAX_DAYS }),
  },
  inputs: 1,
  outputs: ['report'],
  action: 'toggle',
  oneditprepare() {
    listTabs(this);
  },
});
