import { RED } from '../shared/editor-kit.browser';
import { addBadges } from './campaign/badges.browser';
import { campaignSection } from './campaign/section.browser';
import { header } from './header.browser';
import { liveSection } from './live/section.browser';
import { scenariosSection } from './scenarios/section.browser';
import { addSidebar, followCanvas } from './shell.browser';
import { startStore } from './store.browser';

RED.plugins.registerPlugin('shakedown-sidebar', {
  onadd() {
    followCanvas();
    startStore();
    addSidebar(header(), [scenariosSection(), campaignSection(), liveSection()]);
    addBadges();
  },
} as Parameters<typeof RED.plugins.registerPlugin>[1]);
