import { RED } from '../shared/editor-kit.browser';
import { scenariosSection } from './scenarios.browser';
import { addSidebar } from './shell.browser';

RED.plugins.registerPlugin('shakedown-sidebar', {
  onadd() {
    addSidebar($(), [scenariosSection()]);
  },
} as Parameters<typeof RED.plugins.registerPlugin>[1]);
