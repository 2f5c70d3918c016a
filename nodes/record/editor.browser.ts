import { listTabs, registerNode } from '../shared/editor/editor-kit.browser';
import { isScenarioName } from '../../lib/base/events/scenario-name';
import { byteLimit, eventLimit, MAX_DAYS, MAX_EVENTS, MAX_MEGABYTES, TIME_LIMIT } from './limits';
import { isDurationIn } from '../shared/editor/checks.browser';

type Settings = Record<'tab' | 'folder' | 'file' | 'maxEvents' | 'maxMegabytes' | 'maxTime', string>;

registerNode<Settings>('record', {
  defaults: {
    tab: { value: '' },
    folder: {
      value: '',
      validate(value) {
        return !/^\s*([\\/~]|\w:)|(^|[\\/])\.\.([\\/]|$)/.test(value ?? '') || this._('error.folder');
      },
    },
    file: {
      value: '',
      validate(value) {
        return !value?.trim() || isScenarioName(value.trim()) || this._('error.file');
      },
    },
    maxEvents: {
      value: 10_000,
      validate(value) {
        return eventLimit(value) !== undefined || this._('error.events', { most: MAX_EVENTS });
      },
    },
    maxMegabytes: {
      value: 5,
      validate(value) {
        return byteLimit(value) !== undefined || this._('error.size', { most: MAX_MEGABYTES });
      },
    },
    maxTime: {
      value: '1h',
      validate(value) {
        return isDurationIn(TIME_LIMIT)(String(value)) || this._('error.time', { most: MAX_DAYS });
      },
    },
  },
  inputs: 1,
  outputs: ['report'],
  action: 'toggle',
  oneditprepare() {
    listTabs(this);
  },
});
